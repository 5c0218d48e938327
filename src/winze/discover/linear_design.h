#pragma once

#include "winze/discover/search.h"

namespace winze {

// `table` with each number standardised and held to its usual range on the `train` rows. A careful user does as much
// before fitting a linear model, so features earn no credit for it.
Table without_outliers(const Table& table, const Rows& train);

// The raw scores, on every row, of ridge or logistic regression fitted to the `train` rows.
Matrix linear_scores(const Dataset& data, const Rows& train, Context& context);

// A column as a linear model sees it: one standardised number, or an indicator for each common level.
void add_to_design(const Column& column, const Summary& summary, std::vector<std::vector<float>>& design);

}  // namespace winze
