#include "winze/select/moment_tests.h"

#include <algorithm>
#include <utility>

#include "winze/base/distributions.h"
#include "winze/base/sort.h"
#include "winze/learn/moments.h"
#include "winze/select/each_column.h"

namespace winze {
namespace {

constexpr TestResult nothing{0, 1};

TestResult f_result(double score, double f, double freedom, double rest, bool p_value) {
  if (!(rest > 0) || std::isnan(f)) return nothing;
  return {score, p_value ? f_tail(f, freedom, rest) : missing, freedom};
}

TestResult line_test(const Moments& moments, bool as_f, bool p_value) {
  if (!(moments.squares > 0 && moments.y_squares > 0)) return nothing;
  const double r = std::clamp(moments.products / std::sqrt(moments.squares) / std::sqrt(moments.y_squares), -1.0, 1.0);
  const double f = r * r / (1 - r * r) * (moments.weight - 2);
  return f_result(as_f ? f : r, f, 1, moments.weight - 2, p_value);
}

TestResult anova(std::span<const Moments> groups, bool p_value) {
  Moments all;
  double within = 0;
  double freedom = -1;
  for (Moments group : groups) {
    within += std::exchange(group.squares, 0);
    freedom += group.weight > 0 ? 1 : 0;
    all.merge(group);
  }
  const double rest = all.weight - freedom - 1;
  const double f = all.squares / freedom / (within / rest);
  return f_result(f, f, freedom, rest, p_value);
}

std::vector<TestResult> for_columns(const Outcome& outcome, Context& context,
                                    FunctionRef<TestResult(std::size_t)> test) {
  std::vector<TestResult> results(outcome.data.table.width());
  context.for_blocks(results.size(), 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = begin; j < end; ++j) results[j] = test(j);
  });
  return results;
}

}  // namespace

std::vector<TestResult> pearson_tests(const Outcome& outcome, bool p_values, Context& context) {
  const std::vector<Moments> moments = joint_moments(outcome.data.table, outcome.data.y, outcome.counts, context);
  return for_columns(outcome, context, [&](std::size_t j) { return line_test(moments[j], false, p_values); });
}

std::vector<TestResult> spearman_tests(const Outcome& outcome, bool p_values, Context& context) {
  const Dataset& data = outcome.data;
  const std::vector<double> y_ranks = ranks(data.y, outcome.counts);
  std::vector<TestResult> results(data.table.width());
  each_column(data.table, context, [&](std::size_t j, std::span<const double> values) {
    std::vector<double> own_y;
    if (std::any_of(values.begin(), values.end(), [](double value) { return std::isnan(value); })) {
      for (std::size_t row = 0; row < values.size(); ++row)
        own_y.push_back(std::isnan(values[row]) ? missing : data.y[row]);
      own_y = ranks(own_y, outcome.counts);
    }
    const std::vector<double>& y = own_y.empty() ? y_ranks : own_y;
    const std::vector<double> x = ranks(values, outcome.counts);
    Moments moments;
    for (std::size_t row = 0; row < x.size(); ++row) moments.weight += std::isnan(x[row]) ? 0 : outcome.count(row);
    const double middle = (moments.weight + 1) / 2;
    for (std::size_t row = 0; row < x.size(); ++row) {
      if (std::isnan(x[row])) continue;
      moments.squares += outcome.count(row) * (x[row] - middle) * (x[row] - middle);
      moments.y_squares += outcome.count(row) * (y[row] - middle) * (y[row] - middle);
      moments.products += outcome.count(row) * (x[row] - middle) * (y[row] - middle);
    }
    const bool varies = std::min(moments.squares, moments.y_squares) > 1e-6;
    results[j] = varies ? line_test(moments, false, p_values) : nothing;
  });
  return results;
}

std::vector<TestResult> t_tests(const Outcome& outcome, std::size_t first, bool p_values, Context& context) {
  const std::vector<Moments> moments = class_moments(outcome.data.table, outcome.data.y, 2, outcome.counts, context);
  return for_columns(outcome, context, [&](std::size_t j) {
    const Moments& a = moments[2 * j + first];
    const Moments& b = moments[2 * j + 1 - first];
    if (a.weight <= 1 || b.weight <= 1) return nothing;
    const double error_a = a.variance() / (a.weight - 1);
    const double error_b = b.variance() / (b.weight - 1);
    const double share = error_a + error_b > 0 ? error_a / (error_a + error_b) : 0.5;
    const double t = (a.mean - b.mean) / std::sqrt(error_a + error_b);
    const double freedom = 1 / (share * share / (a.weight - 1) + (1 - share) * (1 - share) / (b.weight - 1));
    return f_result(t, t * t, 1, freedom, p_values);
  });
}

std::vector<TestResult> f_tests(const Outcome& outcome, bool p_values, Context& context) {
  const Dataset& data = outcome.data;
  if (data.target.is_classification()) {
    const std::size_t classes = data.target.classes.size();
    const std::vector<Moments> moments = class_moments(data.table, data.y, classes, outcome.counts, context);
    return for_columns(outcome, context, [&](std::size_t j) {
      return anova(std::span(moments).subspan(j * classes, classes), p_values);
    });
  }
  const std::vector<Moments> moments = joint_moments(data.table, data.y, outcome.counts, context);
  return for_columns(outcome, context, [&](std::size_t j) {
    const Column& column = data.table[j];
    if (!column.is_category()) return line_test(moments[j], true, p_values);
    std::vector<Moments> levels(column.spec().levels.size());
    for (std::size_t row = 0; row < data.rows(); ++row) {
      if (!std::isnan(column[row]))
        levels[static_cast<std::size_t>(column[row])].merge({outcome.count(row), data.y[row]});
    }
    return anova(levels, p_values);
  });
}

}  // namespace winze
