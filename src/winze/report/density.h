#pragma once

#include "winze/base/matrix.h"
#include "winze/data/dataset.h"

namespace winze {

// Rows sorted into a few groups by their target: the commonest classes, or the thirds of a number.
struct TargetGroups {
  std::vector<std::string> names;
  std::vector<int> of_row;  // -1 for a row in none of them
  std::vector<double> weights;
};

// Groups of a handful of rows are left out: their picture would be those rows.
TargetGroups group_by_target(const Dataset& data);

// How one column is spread in each group. It holds counts and round numbers, and no row's value.
struct BinnedDensity {
  ColumnType type = ColumnType::number;
  Matrix shares;  // of each group's rows, in each bin
  // The ends of the bins, which leave out far values; as powers of ten if `logarithmic`. A category has a bin for each
  // of its commonest levels.
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  double overlap = 1;  // from 1, where the groups are spread alike, to 0, where the column tells them apart
};

BinnedDensity density_of(const Column& column, const TargetGroups& groups);

// The smallest of 1, 2 and 5 times a power of ten that is at least `size`.
double round_step(double size);

}  // namespace winze
