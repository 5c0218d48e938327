#pragma once

#include "winze/base/matrix.h"
#include "winze/data/dataset.h"

namespace winze {

// How one member of a bagged ensemble does on the rows that it did not draw.
class OutOfBagRecord {
 public:
  void add(const Dataset& data, Row row, std::span<const double> prediction);

  // The weighted share of wrong classes, or mean squared error. Missing without rows.
  double error() const { return weight_ > 0 ? errors_ / weight_ : missing; }

 private:
  double errors_ = 0;
  double weight_ = 0;
};

// Votes that sum to 1, by accuracy or by the inverse of squared error. A member with no record gets the mean vote.
std::vector<double> weighted_votes(Task task, std::span<const OutOfBagRecord> records);

// Each row's sum over the votes that went into it; missing where there were none.
Matrix per_vote(Matrix sums, std::span<const double> voted);

// The weighted accuracy or R^2 of the rows whose prediction is not missing; missing if there are none.
double out_of_bag_score(const Dataset& data, const Matrix& predictions);

}  // namespace winze
