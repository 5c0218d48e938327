#include "winze/learn/active_set.h"

#include <algorithm>
#include <utility>

namespace winze {
namespace {

constexpr int steps_for_intercepts = 100;
constexpr std::size_t spare_candidates = 100;  // beyond as many as are active
constexpr double near_share = 0.9;             // of the penalty: a steeper slope makes a candidate
constexpr int most_halvings = 50;

}  // namespace

ActiveSetSolver::ActiveSetSolver(SmoothLoss& loss, Context& context, Limits limits)
    : loss_(loss),
      context_(context),
      limits_(limits),
      coefficients_(loss.size()),
      slopes_(loss.size()),
      signs_(loss.size()),
      is_active_(loss.size()) {
  loss_value_ = loss_.move_to(coefficients_);
}

double ActiveSetSolver::least_l1_for_zero() {
  Ids intercepts;
  for (std::uint32_t id = 0; id < loss_.size(); ++id) {
    if (loss_.is_intercept(id)) intercepts.push_back(id);
  }
  steps_left_ = steps_for_intercepts;
  descend(intercepts);
  slopes_ = loss_.all_slopes(0);
  l1_ = std::numeric_limits<double>::min();
  for (const double slope : slopes_) l1_ = std::max(l1_, std::abs(slope));
  slope_scale_ = l1_;
  return l1_;
}

const std::vector<double>& ActiveSetSolver::solve(double l1) {
  if (l1 > 0 && l1_ < 0) least_l1_for_zero();
  // Slopes seldom move faster than the penalty does, so those far below it are left out until the final check.
  double threshold = std::min(2 * l1 - l1_, near_share * l1);
  l1_ = l1;
  steps_left_ = limits_.steps;
  if (l1 == 0) {
    descend(all_rows(loss_.size()));
    return coefficients_;
  }
  for (double before = -1; steps_left_ > 0; threshold = near_share * l1) {
    descend(with_active(outside(threshold, spare_candidates + active_.size())));
    if (before == loss_value_) break;
    before = loss_value_;
    slopes_ = loss_.all_slopes(l1);
    if (outside(l1 + tolerance(), 1).empty()) break;
  }
  return coefficients_;
}

Ids ActiveSetSolver::with_active(Ids ids) const {
  ids.insert(ids.end(), active_.begin(), active_.end());
  std::sort(ids.begin(), ids.end());
  return ids;
}

// The inactive coefficients with the steepest slopes, if above the threshold.
Ids ActiveSetSolver::outside(double threshold, std::size_t most) const {
  Ids ids;
  for (std::uint32_t id = 0; id < slopes_.size(); ++id) {
    if (std::abs(slopes_[id]) > threshold && is_active_[id] == 0) ids.push_back(id);
  }
  if (ids.size() <= most) return ids;
  std::nth_element(ids.begin(), ids.begin() + most, ids.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(std::abs(slopes_[a]), b) > std::pair(std::abs(slopes_[b]), a);
  });
  ids.resize(most);
  return ids;
}

// Meets the optimality conditions among the candidates, which include every active coefficient.
void ActiveSetSolver::descend(const Ids& candidates) {
  double previous = std::numeric_limits<double>::infinity();
  for (bool same_set = false; steps_left_ > 0; --steps_left_) {
    context_.check();
    const std::vector<double> slopes = loss_.slopes(candidates);
    double worst = 0;
    std::vector<std::pair<double, std::uint32_t>> waiting;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const std::uint32_t id = candidates[i];
      slopes_[id] = slopes[i] - ridge(id) * coefficients_[id];
      slope_scale_ = std::max(slope_scale_, std::abs(slopes[i]));
      const bool held = is_active_[id] != 0 || is_free(id);
      const double excess = held ? std::abs(slopes_[id] - l1_ * signs_[id]) : std::abs(slopes_[id]) - l1_;
      worst = std::max(worst, excess);
      if (is_active_[id] == 0 && (held || excess > tolerance())) waiting.emplace_back(-excess, id);
    }
    const bool at_rounding_error = loss_.is_quadratic() && same_set && worst > previous / 2;
    if (waiting.empty() && (worst <= tolerance() || at_rounding_error)) return;

    // Old curvature serves while it converges quickly. A step or two that change the set say nothing about that.
    const bool slow = worst > previous / 5 && (same_set || steps_on_curvature_ >= 3);
    if (!loss_.is_quadratic() && (stale_ || slow)) rebuild();
    ++steps_on_curvature_;
    previous = worst;
    std::sort(waiting.begin(), waiting.end());
    if (l1_ > 0) waiting.resize(std::min(waiting.size(), 10 + active_.size() / 2));
    Ids entering;
    for (const auto& [excess, id] : waiting) {
      entering.push_back(id);
      signs_[id] = is_free(id) ? 0 : std::copysign(1.0, slopes_[id]);
    }
    const std::size_t kept = active_.size();
    admit(std::move(entering));
    const Ids moved = active_;
    const std::vector<double> start = newton_step();
    same_set = (kept == moved.size() || l1_ <= 0) && moved.size() == active_.size();
    if (!take_step(moved, start)) return;
  }
}

void ActiveSetSolver::admit(Ids ids) {
  if (ids.empty()) return;
  std::sort(ids.begin(), ids.end());
  const Ids old = with_active({});
  Ids place;
  for (const std::uint32_t id : active_) place.push_back(std::lower_bound(old.begin(), old.end(), id) - old.begin());
  const Matrix across = loss_.curvature(ids, old);
  const Matrix among = loss_.curvature(ids, ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    context_.check();
    std::vector<double> column(old.size() + i + 1);
    for (std::size_t j = 0; j < old.size(); ++j) column[j] = across(i, place[j]);
    std::copy_n(among.row(i).begin(), i + 1, column.begin() + old.size());
    column.back() += ridge(ids[i]);
    factor_.append(std::move(column));
    active_.push_back(ids[i]);
    is_active_[ids[i]] = 1;
  }
}

void ActiveSetSolver::rebuild() {
  loss_.renew_curvature();
  factor_.clear();
  admit(std::exchange(active_, {}));
  stale_ = false;
  steps_on_curvature_ = 0;
}

void ActiveSetSolver::drop(std::size_t position) {
  const std::uint32_t id = active_[position];
  coefficients_[id] = signs_[id] = 0;
  is_active_[id] = 0;
  active_.erase(active_.begin() + position);
  factor_.remove(position);
}

// Moves to the minimum of the quadratic model, dropping each coefficient that reaches zero on the way. Returns where
// the active ones started.
std::vector<double> ActiveSetSolver::newton_step() {
  std::vector<double> start;
  std::vector<double> pull;
  for (const std::uint32_t id : active_) {
    start.push_back(coefficients_[id]);
    pull.push_back(slopes_[id] - l1_ * signs_[id]);
  }
  for (double share = 0; share < 1;) {
    context_.check();
    const std::vector<double> step = factor_.solve(pull);
    const auto reach = [&](std::size_t i) {
      return step[i] * signs_[active_[i]] < 0 ? -coefficients_[active_[i]] / step[i] : 2.0;
    };
    share = 1;
    for (std::size_t i = 0; i < step.size(); ++i) share = std::min(share, reach(i));
    for (std::size_t i = step.size(); i-- > 0;) {
      const bool leaves = reach(i) <= share;
      coefficients_[active_[i]] += share * step[i];
      pull[i] *= 1 - share;
      if (!leaves) continue;
      drop(i);
      pull.erase(pull.begin() + i);
    }
  }
  return start;
}

// Shortens the step that the `moved` coefficients have made until the objective falls. False if it never does.
bool ActiveSetSolver::take_step(const Ids& moved, const std::vector<double>& start) {
  std::vector<double> end;
  for (const std::uint32_t id : moved) end.push_back(coefficients_[id]);
  const auto penalty = [&](std::size_t id, double value) {
    return (is_free(id) ? 0 : l1_ * std::abs(value)) + ridge(id) * value * value / 2;
  };
  const double old_loss = loss_value_;
  for (int halvings = 0;; ++halvings) {
    const double share = halvings < most_halvings ? std::ldexp(1.0, -halvings) : 0;
    double rise = 0;
    for (std::size_t i = 0; i < moved.size(); ++i) {
      if (halvings > 0) coefficients_[moved[i]] = start[i] + share * (end[i] - start[i]);
      rise += penalty(moved[i], coefficients_[moved[i]]) - penalty(moved[i], start[i]);
    }
    loss_value_ = loss_.move_to(coefficients_);
    if (!loss_.is_quadratic() && share > 0 && !(loss_value_ + rise <= old_loss + 1e-13)) continue;
    if (halvings > 0) {
      active_.clear();
      for (const std::uint32_t id : moved) {
        const bool active = is_free(id) || coefficients_[id] != 0;
        is_active_[id] = static_cast<char>(active);
        signs_[id] = is_free(id) || !active ? 0 : std::copysign(1.0, coefficients_[id]);
        if (active) active_.push_back(id);
      }
      stale_ = true;
    }
    return share > 0 && end != start;
  }
}

}  // namespace winze
