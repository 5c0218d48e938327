#include "winze/discover/correlations.h"

#include <algorithm>

#include "winze/base/linear_algebra.h"
#include "winze/base/take.h"
#include "winze/discover/deflation.h"
#include "winze/formula/evaluate.h"
#include "winze/kernels/dense.h"

namespace winze {

Variable make_variable(const Dataset& data, const Column& values, std::size_t column, Scale scale, std::size_t rows) {
  const std::span<const double> plain = values.values();
  const auto on_scale = [&](Formula formula) {
    if (scale == Scale::plain) return formula;
    const bool has_negatives = std::any_of(plain.begin(), plain.end(), [](double value) { return value < 0; });
    return apply(Op::log, has_negatives ? apply(Op::abs, std::move(formula)) : std::move(formula));
  };
  Variable variable{column, scale, on_scale(column_formula(column))};
  variable.values = evaluate(on_scale(column_formula(0)), Table({values.slice(0, rows)}));
  variable.summary = summarise(variable.values, data.weights);
  variable.standard = standardised(variable.values, variable.summary);
  return variable;
}

Correlations::Correlations(const Search& search, std::span<const std::size_t> columns, std::span<const Scale> scales)
    : rows(std::min<std::size_t>(search.data.rows(), columns.size() > 200 ? 2'048 : 8'192)) {
  const Dataset& data = search.data;
  for (const Scale scale : scales) {
    for (const std::size_t column : columns) {
      const Summary& summary = search.summaries[column];
      const bool has_logarithm =
          summary.zero_share < 0.02 && summary.distinct > 2 && data.table[column].type() == ColumnType::number;
      if (scale == Scale::plain || has_logarithm) variables.push_back({column, scale});
    }
  }
  search.context.for_each(variables.size(), [&](std::size_t i) {
    const std::size_t column = variables[i].column;
    variables[i] = make_variable(data, data.table[column], column, variables[i].scale, rows);
  });
  std::erase_if(variables, [](const Variable& variable) { return variable.summary.deviation == 0; });

  const double mean_weight = data.mean_weight();
  for (std::size_t row = 0; row < rows && !data.weights.empty(); ++row)
    weights.push_back(static_cast<float>(data.weights[row] / mean_weight));
  matrix = gram(standard_columns(), rows, search.context, weights);
  for (double& entry : matrix.values) entry /= static_cast<double>(rows);
}

std::vector<const float*> Correlations::standard_columns() const {
  std::vector<const float*> columns;
  for (const Variable& variable : variables) columns.push_back(variable.standard.data());
  return columns;
}

std::vector<double> Correlations::with(const std::vector<float>& target, Context& context) const {
  std::vector<double> products =
      cross_product(standard_columns(), std::array{target.data()}, rows, context, weights).values;
  for (double& product : products) product /= static_cast<double>(rows);
  return products;
}

std::vector<Step> select_forward(const Matrix& covariances, std::vector<double> with_target, double target_variance,
                                 const std::vector<bool>& barred, std::size_t most_steps, double least_share) {
  constexpr double determined = 1e-5;  // covariances summed in floats are no more exact
  const std::size_t count = covariances.rows;
  std::vector<double> variances(count);
  for (std::size_t j = 0; j < count; ++j) variances[j] = covariances(j, j);
  Matrix target(1, count);
  target.values = std::move(with_target);
  Deflation variables(std::move(variances), std::move(target), determined);
  std::vector<Step> steps;
  double left = target_variance;
  while (steps.size() < most_steps && left > determined * target_variance) {
    std::size_t best = count;
    double best_gain = least_share * left;
    for (std::size_t j = 0; j < count; ++j) {
      if (const double gain = barred[j] ? 0 : variables.gain(j); gain > best_gain) {
        best = j;
        best_gain = gain;
      }
    }
    if (best == count) break;
    variables.take(best, {covariances.row(best).begin(), covariances.row(best).end()});
    left = std::max(0.0, left - best_gain);
    steps.push_back({best, left / target_variance});
  }
  return steps;
}

std::optional<std::vector<double>> regress(const Matrix& covariances, std::span<const double> with_target,
                                           std::span<const std::size_t> chosen) {
  return solve_positive_definite(submatrix(covariances, chosen, chosen), items_at(with_target, chosen));
}

}  // namespace winze
