#include "winze/select/column_scores.h"

#include <algorithm>
#include <numeric>

#include "winze/base/distributions.h"
#include "winze/base/sort.h"

namespace winze {
namespace {

// The chance, without ties, that the top run of one side and the bottom run of the other add up to q or more.
double rosenbaum_tail(double q, double upper, double lower) {
  const auto falling = [](double from, double steps) { return log_gamma(from + 1) - log_gamma(from - steps + 1); };
  const double first = std::max(0.0, q - lower);
  if (q <= 0 || first > upper) return q <= 0 ? 1 : 0;
  // The chance of a top run of at least a and a bottom run of at least q - a.
  double both = std::exp(falling(upper, first) + falling(lower, q - first) - falling(upper + lower, q));
  double tail = 0;
  const auto steps = static_cast<std::size_t>(std::min({q, upper, first + 1e5}) - first);
  for (std::size_t step = 0; step <= steps; ++step) {
    const double a = first + static_cast<double>(step);
    tail += both * (a < q && a < upper ? 1 - (upper - a) / (upper + lower - q) : 1);
    both *= (upper - a) / (lower - (q - a) + 1);
  }
  return tail;
}

// Calls visit(begin, end) for each run of equal values in `order`.
template <class Visit>
void each_tie(std::span<const double> values, const Rows& order, const Visit& visit) {
  std::vector<char> repeats(order.size() + 1);  // in a loop of its own, the scattered reads overlap
  for (std::size_t i = 1; i < order.size(); ++i)
    repeats[i] = static_cast<char>(values[order[i]] == values[order[i - 1]]);
  for (std::size_t begin = 0, end = 1; begin < order.size(); begin = end++) {
    while (repeats[end] != 0) ++end;
    visit(begin, end);
  }
}

// Each class's average precision when rows are taken in this order; NaN for a class with no row.
std::vector<double> average_precisions(std::span<const double> values, const Rows& order, const Outcome& outcome) {
  const Cells& labels = outcome.labels();
  std::vector<double> found(labels.count);
  std::vector<double> sums(found.size());
  double taken = 0;
  each_tie(values, order, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      found[labels.codes[order[i]]] += outcome.count(order[i]);
      taken += outcome.count(order[i]);
    }
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t k = labels.codes[order[i]];
      sums[k] += outcome.count(order[i]) * found[k] / taken;
    }
  });
  for (std::size_t k = 0; k < sums.size(); ++k)
    sums[k] = found[k] > 0 && found[k] < taken ? sums[k] / found[k] : missing;
  return sums;
}

}  // namespace

TestResult rosenbaum_q(std::span<const double> values, const Outcome& outcome) {
  const Cells& labels = outcome.labels();
  const bool classes = outcome.data.target.is_classification();
  const std::size_t sides = classes ? labels.count : 2;
  const auto side = [&](std::size_t row) -> std::size_t {
    return classes ? labels.codes[row] : labels.codes[row] > labels.count / 2 ? 1 : 0;
  };
  constexpr double far = std::numeric_limits<double>::infinity();
  std::vector<double> low(sides, far);
  std::vector<double> high(sides, -far);
  std::vector<double> weight(sides);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    const std::size_t k = side(row);
    low[k] = std::min(low[k], values[row]);
    high[k] = std::max(high[k], values[row]);
    weight[k] += outcome.count(row);
  }
  const double total = std::accumulate(weight.begin(), weight.end(), 0.0);
  TestResult best{0, 1};
  for (std::size_t k = 0; k < (sides == 2 ? 1 : sides); ++k) {
    if (weight[k] == 0 || weight[k] == total) continue;
    double rest_low = far;
    double rest_high = -far;
    for (std::size_t other = 0; other < sides; ++other) {
      if (other != k) rest_low = std::min(rest_low, low[other]);
      if (other != k) rest_high = std::max(rest_high, high[other]);
    }
    double as_upper = 0;
    double as_lower = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (values[row] > rest_high || values[row] < low[k]) as_upper += outcome.count(row);
      if (values[row] < rest_low || values[row] > high[k]) as_lower += outcome.count(row);
    }
    const double q = std::max(as_upper, as_lower);
    const double tail = rosenbaum_tail(std::floor(q), std::ceil(weight[k]), std::ceil(total - weight[k]));
    best.score = std::max(best.score, q);
    best.p_value = std::min(best.p_value, tail * (sides == 2 ? 2 : 2 * static_cast<double>(sides)));
  }
  return best;
}

TestResult chi_square(std::span<const double> values, const Outcome& outcome, bool is_category) {
  return Contingency(outcome.cells_of(values, is_category), outcome.labels(), outcome.counts).chi_square();
}

TestResult mutual_information(std::span<const double> values, const Outcome& outcome, bool is_category) {
  return Contingency(outcome.cells_of(values, is_category), outcome.labels(), outcome.counts).mutual_information();
}

TestResult roc_auc(std::span<const double> values, const Outcome& outcome) {
  const Cells& labels = outcome.labels();
  const Rows order = sort_order(values);
  std::vector<std::uint16_t> classes(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) classes[i] = labels.codes[order[i]];
  std::vector<double> weight(labels.count);
  std::vector<double> below(weight.size());  // summed over a class's rows: the weight below each, and half of its ties
  double total = 0;
  double tied_cubes = 0;
  each_tie(values, order, [&](std::size_t begin, std::size_t end) {
    double tied = 0;
    for (std::size_t i = begin; i < end; ++i) tied += outcome.count(order[i]);
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t k = classes[i];
      weight[k] += outcome.count(order[i]);
      below[k] += outcome.count(order[i]) * (total + tied / 2);
    }
    total += tied;
    tied_cubes += tied * tied * tied;
  });
  const auto present = static_cast<double>(weight.size() - std::count(weight.begin(), weight.end(), 0.0));
  const double rank_variance = (total * total * total - tied_cubes) / (12 * (total - 1));
  if (present < 2 || !(rank_variance > 0)) return {0.5, 1};
  double area = 0;
  double statistic = 0;
  for (std::size_t k = 0; k < weight.size(); ++k) {
    if (weight[k] == 0) continue;
    const double excess = std::abs(below[k] - weight[k] * total / 2);
    const double corrected = present == 2 ? std::max(0.0, excess - 0.5) : excess;
    area += 0.5 + excess / (weight[k] * (total - weight[k]));
    statistic += corrected * corrected / (weight[k] * rank_variance);
  }
  return {std::min(1.0, area / present), chi_square_tail(statistic, present - 1), present - 1};
}

double pr_auc(std::span<const double> values, const Outcome& outcome, std::optional<std::size_t> positive) {
  Rows order = sort_order(values);
  const std::vector<double> rising = average_precisions(values, order, outcome);
  std::reverse(order.begin(), order.end());
  const std::vector<double> falling = average_precisions(values, order, outcome);
  if (!positive && rising.size() == 2) positive = 1;
  double sum = 0;
  double classes = 0;
  for (std::size_t k = 0; k < rising.size(); ++k) {
    if (positive.value_or(k) != k || std::isnan(rising[k])) continue;
    sum += std::max(rising[k], falling[k]);
    ++classes;
  }
  return classes > 0 ? sum / classes : 0;
}

}  // namespace winze
