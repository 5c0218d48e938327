#include "winze/learn/lbfgs.h"

#include <algorithm>
#include <bit>
#include <deque>

#include "winze/kernels/dense.h"
#include "winze/learn/preconditioner.h"

namespace winze {
namespace {

using Vector = std::vector<double>;

// The last steps, from which the preconditioner's guess at the next is corrected.
class History {
 public:
  // The preconditioner is linear, so its `guess` follows the slopes through the first loop with no further call.
  Vector direction(Vector slopes, Vector guess) {
    if (!last_.step.empty()) finish_move(slopes, guess);
    last_ = {{}, slopes, guess};
    if (moves_.empty()) return guess;
    Vector shares(moves_.size());
    for (std::size_t i = moves_.size(); i-- > 0;) {
      shares[i] = dot(moves_[i].step, slopes) / moves_[i].product;
      axpy(-shares[i], moves_[i].slope_lost, slopes);
      axpy(-shares[i], moves_[i].guess_lost, guess);
    }
    rescale(0, moves_.back().product / dot(moves_.back().guess_lost, moves_.back().slope_lost), guess);
    for (std::size_t i = 0; i < moves_.size(); ++i) {
      axpy(shares[i] - dot(moves_[i].slope_lost, guess) / moves_[i].product, moves_[i].step, guess);
    }
    return guess;
  }

  void took(Vector direction, double length) {
    rescale(0, length, direction);
    last_.step = std::move(direction);
  }

 private:
  struct Move {
    Vector step;
    Vector slope_lost;
    Vector guess_lost;
    double product = 0;
  };

  void finish_move(const Vector& slopes, const Vector& guess) {
    constexpr std::size_t memory = 20;
    axpy(-1.0, slopes, last_.slope_lost);
    axpy(-1.0, guess, last_.guess_lost);
    last_.product = dot(last_.step, last_.slope_lost);
    if (last_.product > 0) moves_.push_back(std::move(last_));
    if (moves_.size() > memory) moves_.pop_front();
  }

  std::deque<Move> moves_;
  Move last_;  // until it is finished, with the slopes and the guess that it started from
};

// A point and its scores. Those are linear in it, so a search along a line never reads the design.
class Position {
 public:
  Position(const Design& design, RowFit& fit, double l2, Context& context)
      : design_(design),
        fit_(fit),
        context_(context),
        point_(fit.pulls().rows * design.size()),
        ridge_(point_.size(), l2),
        scores_(fit.pulls().rows, design.rows()),
        change_(scores_.rows, scores_.columns),
        loss_(fit.move_to(scores_, context).loss) {
    for (std::size_t k = 0; k < scores_.rows; ++k) ridge_[k * design.size()] = 0;
  }

  const Vector& point() const { return point_; }

  Vector slopes() const {
    Vector slopes = design_.dots(fit_.pulls(), context_).values;
    axpy(-1.0, times_ridge(point_), slopes);
    // Under a huge ridge the weights move so little that a step for an intercept's rounding error would drown them.
    for (std::size_t id = 0; id < slopes.size() && ridge_.back() > 1e12; id += design_.size()) {
      if (std::abs(slopes[id]) < 1e-12) slopes[id] = 0;
    }
    return slopes;
  }

  // Moves along `step`, whose `slope` is given: all the way, or else to about the lowest point. Returns the share of it
  // that was taken, which is 0 if no point is lower.
  double advance(const Vector& step, double slope, bool all_the_way) {
    constexpr int most_trials = 100;
    constexpr double rounding = 1e-13;
    design_.multiply(step, change_, context_);
    const Vector shrinkage = times_ridge(step);
    const double ridge_slope = dot(point_, shrinkage);
    const double ridge_bend = dot(step, shrinkage);
    const double flat_enough = (fit_.is_quadratic() ? 0.001 : 0.2) * slope;
    Trial low{0, slope};
    Trial high{std::numeric_limits<double>::infinity(), 0};
    double length = 1;
    for (int trial = 0; trial < most_trials && (slope > 0 || all_the_way); ++trial) {
      const RowFit::Reached reached = fit_.move_to(scores_, context_, &change_, length);
      const Trial here{length, reached.slope - ridge_slope - length * ridge_bend};
      const double rise = reached.loss - loss_ + length * (ridge_slope + length * ridge_bend / 2);
      if (all_the_way || (std::abs(here.slope) <= flat_enough && rise <= rounding)) {
        loss_ = reached.loss;
        axpy(length, step, point_);
        axpy(length, change_.values, scores_.values);
        return length;
      }
      if (here.slope > 0 && std::isinf(high.length)) {
        length = here.slope < low.slope ? std::min(root(low, here), 10 * length) : 10 * length;
        low = here;
      } else {
        (here.slope > 0 ? low : high) = here;
        const double margin = (high.length - low.length) / 20;
        const bool bisect = trial > 3 && trial % 2 == 0;  // at a kink, roots creep up from one side
        length = bisect ? (low.length + high.length) / 2
                        : std::clamp(root(low, high), low.length + margin, high.length - margin);
      }
    }
    return 0;
  }

 private:
  struct Trial {
    double length = 0;
    double slope = 0;
  };

  static double root(Trial a, Trial b) { return a.length + (b.length - a.length) * a.slope / (a.slope - b.slope); }

  Vector times_ridge(Vector values) const {
    multiply(values, ridge_, values);
    return values;
  }

  const Design& design_;
  RowFit& fit_;
  Context& context_;
  Vector point_;
  Vector ridge_;
  Matrix scores_;
  Matrix change_;
  double loss_;
};

// At the pace of the later half of the steps so far, given the least `steepest` slope before each.
double steps_to_go(const Vector& steepest, double tolerance) {
  const std::size_t half = steepest.size() / 2;
  if (half == 0) return 0;
  // Halvings, counted from the bits: the C library's logarithms differ between machines.
  const auto level = [](double value) { return static_cast<double>(std::bit_cast<std::int64_t>(value)); };
  const double gained = level(steepest[steepest.size() - 1 - half]) - level(steepest.back());
  return static_cast<double>(half) * (level(steepest.back()) - level(tolerance)) / std::max(gained, 1.0);
}

double largest_of(const Vector& slopes) {
  double largest = 0;
  for (const double slope : slopes) largest = std::max(largest, std::abs(slope));
  return largest;
}

// Where a hinge cuts Newton steps short, each lets only a few more rows into the margin. A run of whole steps finds
// them far sooner, though it need not go downhill. Returns how many it took.
int leap(Position& position, Preconditioner& preconditioner, double tolerance, int most_steps) {
  double last = 0;
  for (int steps = 0;; ++steps) {
    const Vector slopes = position.slopes();
    const double largest = largest_of(slopes);
    const bool settled = largest <= tolerance || std::abs(largest - last) <= 1e-6 * last;
    if (settled || steps == most_steps) return steps;
    preconditioner.renew(1);
    position.advance(preconditioner.hinge_step(position.point(), slopes), 0, true);
    last = largest;
  }
}

}  // namespace

Vector minimize_lbfgs(const Design& design, RowFit fit, const ActiveSetSolver::Limits& limits, Context& context,
                      Effort& effort) {
  constexpr double rounding_slope = 1e-8;
  constexpr int most_leaps = 20;
  // Squared error is expected to be solved outright, and seldom takes many steps more for it.
  const double tolerance = fit.is_quadratic() ? limits.tolerance / 1000 : limits.tolerance;
  const double usual_steps = fit.is_quadratic() ? 50 : 8;
  Position position(design, fit, limits.l2, context);
  Preconditioner preconditioner(design, fit, limits.l2, context);
  History history;
  Vector steepest;  // since the last renewal
  bool may_leap = fit.is_hinge();
  for (int steps = 0;; ++steps) {
    context.progress("fitting", static_cast<double>(steps) / limits.steps);
    const Vector slopes = position.slopes();
    const double largest = largest_of(slopes);
    effort = {std::max(steps, 1), largest <= std::max(limits.tolerance, rounding_slope)};
    if (largest <= tolerance || steps == limits.steps) break;

    steepest.push_back(steepest.empty() ? largest : std::min(largest, steepest.back()));
    const double to_go = steps == 0 ? usual_steps : steps_to_go(steepest, tolerance);
    const bool renewed = preconditioner.renew_if_worthwhile(static_cast<int>(steepest.size()) - 1, to_go);
    if (renewed) {
      history = {};
      steepest = {largest};
    }
    const Vector step = history.direction(slopes, preconditioner.step(slopes));
    const double length = position.advance(step, dot(step, slopes), false);
    if (length == 0) break;
    history.took(step, length);
    if (may_leap && renewed && length < 0.25) {
      steps += leap(position, preconditioner, tolerance, std::min(most_leaps, limits.steps - steps - 1));
      may_leap = false;
      history = {};
    }
  }
  return position.point();
}

}  // namespace winze
