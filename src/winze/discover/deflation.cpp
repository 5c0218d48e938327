#include "winze/discover/deflation.h"

#include <cmath>

#include "winze/kernels/dense.h"

namespace winze {

Deflation::Deflation(std::vector<double> squares, Matrix with_targets, double least_share)
    : left_(std::move(squares)), floors_(left_), with_targets_(std::move(with_targets)) {
  for (double& floor : floors_) floor *= least_share;
}

double Deflation::gain(std::size_t variable) const {
  if (is_determined(variable)) return 0;
  double squares = 0;
  for (std::size_t k = 0; k < with_targets_.rows; ++k)
    squares += with_targets_(k, variable) * with_targets_(k, variable);
  return squares / left_[variable];
}

void Deflation::take(std::size_t variable, std::vector<double> products) {
  for (const std::vector<double>& earlier : coordinates_) axpy(-earlier[variable], earlier, products);
  const double length = std::sqrt(left_[variable]);
  for (std::size_t j = 0; j < products.size(); ++j) {
    products[j] /= length;
    left_[j] -= products[j] * products[j];
  }
  for (std::size_t k = 0; k < with_targets_.rows; ++k)
    axpy(-with_targets_(k, variable) / length, products, with_targets_.row(k));
  left_[variable] = 0;
  coordinates_.push_back(std::move(products));
}

}  // namespace winze
