#pragma once

#include <cstddef>
#include <span>

namespace winze {

struct MomentRow {
  const void* values = nullptr;  // doubles or floats
  double weight = 1;
  double y = 0;
  const void* later = values;  // a row that a later call will read, to fetch meanwhile
};

// For each column, with x its value less its origin, the weighted sums of these over the rows where x is finite.
enum MomentSum : std::size_t { sum_1, sum_x, sum_xx, sum_y, sum_yy, sum_xy };

// Sum s of column j is sums[s * origins.size() + j], and is added to. Without `with_y` there are only three.
void add_moments(std::span<const MomentRow> rows, bool are_floats, std::span<const double> origins, bool with_y,
                 double* sums);

}  // namespace winze
