#pragma once

#include <optional>

#include "winze/base/matrix.h"
#include "winze/data/table.h"

namespace winze {

struct Covariances {
  std::vector<double> means;
  Matrix values;
  double total_weight = 0;
};

// The weighted covariances of number columns in one pass, a block of rows at a time, with no copy of the table.
// Nothing if a value is missing or too large to square. `weights` may be empty.
std::optional<Covariances> streamed_covariances(const Table& table, std::span<const double> weights, Context& context);

}  // namespace winze
