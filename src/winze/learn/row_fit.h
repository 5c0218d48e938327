#pragma once

#include "winze/base/context.h"
#include "winze/base/matrix.h"

namespace winze {

enum class RowLoss {
  squared,        // half the squared error
  logistic,       // y is 0 or 1
  squared_hinge,  // y is 0 or 1
  softmax,        // y is a class
};

// The weighted mean loss as a function of the rows' scores. Each matrix has a row for each score.
class RowFit {
 public:
  struct Reached {
    double loss = 0;
    double slope = 0;  // minus the loss's derivative by `length`
  };

  // `shares` sum to 1. They and `y` must outlive the fit.
  RowFit(RowLoss loss, std::span<const double> y, std::span<const double> shares, std::size_t scores)
      : loss_(loss), y_(y), shares_(shares), fitted_(scores, y.size()), pulls_(scores, y.size()) {}

  bool is_hinge() const { return loss_ == RowLoss::squared_hinge; }
  bool is_quadratic() const { return loss_ == RowLoss::squared; }

  // To `scores`, plus `length` times `change` if that is given. Everything below is measured here.
  Reached move_to(const Matrix& scores, Context& context, const Matrix* change = nullptr, double length = 0);

  // Minus the derivative by each score.
  const Matrix& pulls() const { return pulls_; }

  // Each row's second derivative by scores k and m; never quite flat, so that every step is finite.
  std::vector<double> bends(std::size_t k, std::size_t m) const;

 private:
  double settle(std::size_t begin, std::size_t count);

  RowLoss loss_;
  std::span<const double> y_;
  std::span<const double> shares_;
  Matrix fitted_;
  Matrix pulls_;
};

}  // namespace winze
