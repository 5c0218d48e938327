#pragma once

#include <memory>

#include "winze/learn/design.h"
#include "winze/learn/row_fit.h"

namespace winze {

// How a solver ended.
struct Effort {
  int steps = 1;
  bool converged = true;
};

// A loss as a function of a linear model's coefficients. A slope is minus the derivative: the way to move.
class SmoothLoss {
 public:
  virtual ~SmoothLoss() = default;

  virtual std::size_t size() const = 0;
  virtual bool is_quadratic() const = 0;
  virtual bool is_intercept(std::size_t id) const = 0;

  // Everything below is measured here. Returns the loss, give or take a constant.
  virtual double move_to(std::span<const double> coefficients) = 0;

  // Ids ascend, here and below.
  virtual std::vector<double> slopes(std::span<const std::uint32_t> ids) = 0;

  // Every slope. Those smaller in size than `exact_from` may be rough, but stay below it.
  virtual std::vector<double> all_slopes(double exact_from) = 0;

  // Second derivatives, as they were at the last `renew_curvature`.
  virtual Matrix curvature(std::span<const std::uint32_t> left, std::span<const std::uint32_t> right) = 0;
  virtual void renew_curvature() {}
};

// b'Gb / 2 - c'b. For least squares, G is X'WX and c is X'Wy with the weights summing to 1. The first `intercepts`
// coefficients bear no penalty.
std::unique_ptr<SmoothLoss> quadratic_loss(Matrix gram, std::vector<double> correlations, std::size_t intercepts = 0);

// The weighted mean loss over the design's rows. Coefficient k * design.size() + id belongs to score k. All
// arguments must outlive the result.
std::unique_ptr<SmoothLoss> design_loss(const Design& design, RowLoss loss, std::span<const double> y,
                                        std::size_t scores, Context& context);

// Squared error by way of the design's Gram matrix, after which no step touches the rows.
std::unique_ptr<SmoothLoss> gram_loss(const Design& design, std::span<const double> y, Context& context);

}  // namespace winze
