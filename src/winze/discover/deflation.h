#pragma once

#include "winze/base/matrix.h"

namespace winze {

// What is left of some variables, and of their products with some targets, as one variable after another is regressed
// out of them all. It is Gram-Schmidt in terms of products alone, so it never reads a row.
class Deflation {
 public:
  Deflation() = default;
  // `with_targets` has a row for each target and a column for each variable. A variable counts as determined by those
  // taken once it keeps no more than `least_share` of its square.
  Deflation(std::vector<double> squares, Matrix with_targets, double least_share);

  bool is_determined(std::size_t variable) const { return !(left_[variable] > floors_[variable]); }
  // What taking it would remove from the targets' squares; 0 if it is determined.
  double gain(std::size_t variable) const;
  // `products` are the variable's with every variable, as they were at first.
  void take(std::size_t variable, std::vector<double> products);

 private:
  std::vector<double> left_;
  std::vector<double> floors_;
  Matrix with_targets_;
  std::vector<std::vector<double>> coordinates_;  // for each variable taken, every variable's along its direction
};

}  // namespace winze
