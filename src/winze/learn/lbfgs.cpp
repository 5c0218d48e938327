#include "winze/learn/lbfgs.h"

#include <algorithm>
#include <deque>

#include "winze/kernels/dense.h"

namespace winze {
namespace {

using Vector = std::vector<double>;

struct Move {
  Vector step;
  Vector slope_lost;
  double product = 0;
};

Vector direction(Vector slopes, const std::deque<Move>& history, const Vector& inverse_scales) {
  Vector shares(history.size());
  for (std::size_t i = history.size(); i-- > 0;) {
    shares[i] = dot(history[i].step, slopes) / history[i].product;
    axpy(-shares[i], history[i].slope_lost, slopes);
  }
  multiply(slopes, inverse_scales, slopes);
  if (!history.empty()) {
    Vector scaled(slopes.size());
    multiply(history.back().slope_lost, inverse_scales, scaled);
    rescale(0, history.back().product / dot(scaled, history.back().slope_lost), slopes);
  }
  for (std::size_t i = 0; i < history.size(); ++i) {
    axpy(shares[i] - dot(history[i].slope_lost, slopes) / history[i].product, history[i].step, slopes);
  }
  return slopes;
}

}  // namespace

Vector minimize_lbfgs(SmoothLoss& loss, std::span<const double> scales, const ActiveSetSolver::Limits& limits,
                      Context& context, Effort& effort) {
  constexpr std::size_t memory = 20;
  Vector ridge(loss.size());
  Vector inverse_scales(loss.size());
  for (std::size_t id = 0; id < loss.size(); ++id) {
    ridge[id] = loss.is_intercept(id) ? 0 : limits.l2;
    inverse_scales[id] = scales[id] > 0 ? 1 / (scales[id] + ridge[id]) : 0;
  }
  Vector shrinkage(loss.size());
  const auto objective_at = [&](const Vector& point) {
    multiply(point, ridge, shrinkage);
    return loss.move_to(point) + dot(point, shrinkage) / 2;
  };

  Vector point(loss.size());
  double objective = objective_at(point);
  Vector slopes = loss.all_slopes(0);
  std::deque<Move> history;
  for (int step = 0; step < limits.steps; ++step) {
    context.progress("fitting", static_cast<double>(step) / limits.steps);
    if (std::all_of(slopes.begin(), slopes.end(), [&](double slope) { return std::abs(slope) <= limits.tolerance; })) {
      break;
    }
    effort = {step + 1, step + 1 < limits.steps};
    Move move{direction(slopes, history, inverse_scales), slopes};
    Vector next;
    for (int halvings = 0;; ++halvings) {
      if (halvings == 50) return point;
      next = point;
      axpy(1.0, move.step, next);
      const double reached = objective_at(next);
      if (reached < objective - 1e-4 * dot(move.step, slopes)) {
        objective = reached;
        break;
      }
      rescale(0, 0.5, move.step);
    }
    point = std::move(next);
    slopes = loss.all_slopes(0);
    axpy(-1.0, shrinkage, slopes);
    axpy(-1.0, slopes, move.slope_lost);
    move.product = dot(move.step, move.slope_lost);
    if (move.product > 0) history.push_back(std::move(move));
    if (history.size() > memory) history.pop_front();
  }
  return point;
}

}  // namespace winze
