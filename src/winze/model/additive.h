#pragma once

#include "winze/base/matrix.h"
#include "winze/data/table.h"

namespace winze {

// Far from overflow in any link, so that an absurd input still gives a defined prediction.
inline constexpr double largest_score = 1e300;

// Adds the part that `column`, holding `values`, plays in score `score` of a block of rows. It may overwrite `values`
// in any way that it would repeat for the next score.
using AddTerm =
    FunctionRef<void(std::size_t column, std::size_t score, std::span<double> values, std::span<double> sums)>;

// For each row, `base` plus a term of each column, added in the columns' order.
Matrix additive_scores(const Table& table, std::span<const double> base, AddTerm add_term, Context& context);

}  // namespace winze
