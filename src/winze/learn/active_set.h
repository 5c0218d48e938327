#pragma once

#include <algorithm>

#include "winze/learn/cholesky.h"
#include "winze/learn/smooth_loss.h"

namespace winze {

// Minimises loss + l1 * sum |b| + l2 / 2 * sum b^2 by Newton steps on the coefficients that are not zero. Their
// Cholesky factor is updated as they come and go, so a path of penalties costs little more than its last point, and a
// quadratic loss is solved to rounding error however correlated the columns are.
//
//   const auto loss = quadratic_loss(gram, correlations);
//   ActiveSetSolver solver(*loss, context);
//   const double top = solver.least_l1_for_zero();
//   for (double l1 = top; l1 > top / 100; l1 *= 0.9) use(solver.solve(l1));
class ActiveSetSolver {
 public:
  struct Limits {
    double l2 = 0;
    double tolerance = 1e-8;  // of a slope; a quadratic loss ignores it
    int steps = 1000;
  };

  ActiveSetSolver(SmoothLoss& loss, Context& context, Limits limits);
  ActiveSetSolver(SmoothLoss& loss, Context& context) : ActiveSetSolver(loss, context, {0, 1e-8, 1000}) {}

  // The least l1 at which only intercepts are left. Call it before any `solve`.
  double least_l1_for_zero();

  // Starts from the last solution. An l1 of 0 cannot be mixed with others.
  const std::vector<double>& solve(double l1);

  // At the last solution, without penalties.
  double loss() const { return loss_value_; }
  Effort effort() const { return {std::clamp(limits_.steps - steps_left_, 1, limits_.steps), steps_left_ > 0}; }

 private:
  bool is_free(std::size_t id) const { return l1_ == 0 || loss_.is_intercept(id); }
  double ridge(std::size_t id) const { return loss_.is_intercept(id) ? 0 : limits_.l2; }
  double tolerance() const { return loss_.is_quadratic() ? 1e-12 * slope_scale_ : limits_.tolerance; }
  Ids with_active(Ids ids) const;
  Ids outside(double threshold, std::size_t most) const;
  void descend(const Ids& candidates);
  void admit(Ids ids);
  void rebuild();
  void drop(std::size_t position);
  std::vector<double> newton_step();
  bool take_step(const Ids& moved, const std::vector<double>& start);

  SmoothLoss& loss_;
  Context& context_;
  Limits limits_;
  double l1_ = -1;
  double slope_scale_ = 0;
  double loss_value_ = 0;
  int steps_left_ = 0;
  int steps_on_curvature_ = 0;
  bool stale_ = true;  // the factor needs fresh curvature
  std::vector<double> coefficients_;
  std::vector<double> slopes_;
  std::vector<double> signs_;  // of active coefficients; 0 for free ones
  std::vector<char> is_active_;
  Ids active_;  // in the factor's order
  GrowingCholesky factor_;
};

}  // namespace winze
