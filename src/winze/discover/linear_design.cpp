#include "winze/discover/linear_design.h"

#include <algorithm>

#include "winze/base/statistics.h"
#include "winze/base/take.h"
#include "winze/data/folds.h"
#include "winze/learn/linear.h"

namespace winze {

Table without_outliers(const Table& table, const Rows& train) {
  const Rows sample = items_at(train, sample_rows(train.size(), 4'096, 0));
  std::vector<Column> columns = table.columns();
  for (Column& column : columns) {
    if (column.is_category()) continue;
    const std::vector<float> scaled = standardised(column.values(), summarise(column.take(sample).values(), {}));
    column = Column(ColumnSpec{column.name()}, std::vector<double>(scaled.begin(), scaled.end()));
  }
  return Table(std::move(columns), table.rows());
}

Matrix linear_scores(const Dataset& data, const Rows& train, Context& context) {
  LinearOptions options;
  options.tol = 1e-4;
  options.max_iter = 100;
  Dataset fitted = train.size() == data.rows() ? data : data.take(train);
  const double mean_weight = fitted.mean_weight();
  for (double& weight : fitted.weights) weight /= mean_weight;  // the penalty must not depend on their unit
  if (!varies(fitted.y)) return Matrix::repeating(constant_scores(fitted).row(0), data.rows());
  return fit_linear(fitted, options, context)->scores(data.table, context);
}

void add_to_design(const Column& column, const Summary& summary, std::vector<std::vector<float>>& design) {
  const std::span<const double> values = column.values();
  if (!column.is_category()) {
    design.push_back(standardised(values, summary));
    return;
  }
  std::vector<std::size_t> sizes(column.spec().levels.size());
  for (const double level : values) {
    if (!std::isnan(level)) ++sizes[static_cast<std::size_t>(level)];
  }
  for (std::size_t level = 0; level < sizes.size(); ++level) {
    if (100 * sizes[level] < values.size()) continue;
    std::vector<float>& indicator = design.emplace_back(values.size());
    for (std::size_t row = 0; row < values.size(); ++row)
      indicator[row] = values[row] == static_cast<double>(level) ? 1 : 0;
  }
}

}  // namespace winze
