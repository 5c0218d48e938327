#pragma once

#include <span>
#include <vector>

#include "winze/data/column.h"

namespace winze {

// Of the known values among a column's first few thousand. Outliers are held to `low` and `high` in the moments.
struct Summary {
  double mean = 0;
  double deviation = 0;
  double median = 0;
  double low = 0;  // the 0.5% and 99.5% points or, where those are equal, the extremes
  double high = 0;
  double least = 0;
  double greatest = 0;
  double zero_share = 0;
  std::size_t known = 0;
  std::size_t distinct = 0;
};

Summary summarise(std::span<const double> values, std::span<const double> weights);

// Held to the summary's range, centred and scaled to unit deviation; 0 where missing.
std::vector<float> standardised(std::span<const double> values, const Summary& summary);

}  // namespace winze
