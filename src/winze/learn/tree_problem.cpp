#include "winze/learn/tree_problem.h"

#include <algorithm>
#include <numeric>

namespace winze {
namespace {

constexpr double most_exact_rows = 20'000;
constexpr int bins_of_large_data = 256;

Criterion criterion_for(const TargetSpec& target, Criterion asked) {
  if (asked == Criterion::automatic) return target.is_classification() ? Criterion::gini : Criterion::squared_error;
  require((asked == Criterion::squared_error) != target.is_classification(), "criterion must be {}",
          target.is_classification() ? "gini, entropy or gain_ratio for classes" : "squared_error for regression");
  return asked;
}

Measure measure_for(Criterion criterion, std::size_t classes) {
  if (criterion == Criterion::entropy || criterion == Criterion::gain_ratio) return Measure::entropy;
  return criterion == Criterion::gini && classes != 2 ? Measure::gini : Measure::squared_error;
}

Rows class_by_class(const Dataset& data, const Rows& rows) {
  std::vector<std::size_t> next(data.target.outputs() + 1);
  for (const Row row : rows) ++next[static_cast<std::size_t>(data.y[row]) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Rows sorted(rows.size());
  for (const Row row : rows) sorted[next[static_cast<std::size_t>(data.y[row])]++] = row;
  return sorted;
}

bool lacks_values(const BinnedColumn& column) {
  return column.with_codes(
      [&](const auto* codes) { return std::find(codes, codes + column.size(), 0) != codes + column.size(); });
}

}  // namespace

TreeProblem::TreeProblem(const Dataset& dataset, const GrowthOptions& growth, std::optional<int> default_bins,
                         Context& context)
    : data(dataset),
      options(growth),
      criterion(criterion_for(data.target, options.criterion)),
      measure(measure_for(criterion, data.target.classes.size())),
      counts_weights(counts_copies(data.weights)),
      rows(all_rows(data.rows())) {
  require(data.rows() > 0, "a tree needs a row to train on");
  const std::vector<double> factors = class_factors(data, options.class_weight);
  if (!factors.empty() || (!data.weights.empty() && !counts_weights)) {
    for (const Row row : rows) {
      const double factor = factors.empty() ? 1 : factors[static_cast<std::size_t>(data.y[row])];
      copy_weights.push_back(counts_weights ? factor : factor * data.weight(row));
    }
    std::erase_if(rows, [&](Row row) { return copy_weights[row] == 0; });
  }
  if (measure != Measure::squared_error) rows = class_by_class(data, rows);

  bins = bin_table(data.table, data.weights, wide_bins, context);
  has_missing.resize(bins.size());
  context.for_each(bins.size(), [&](std::size_t j) { has_missing[j] = static_cast<char>(lacks_values(bins[j])); });
  const double copies = counts_weights ? data.total_weight() : static_cast<double>(data.rows());
  max_bins = options.max_bins.value_or(default_bins.value_or(copies <= most_exact_rows ? 0 : bins_of_large_data));
}

Rows TreeProblem::rows_where(FunctionRef<bool(Row)> wanted) const {
  Rows kept(rows.size());
  std::size_t count = 0;
  for (const Row row : rows) {
    kept[count] = row;
    count += static_cast<std::size_t>(wanted(row));
  }
  kept.resize(count);
  return kept;
}

}  // namespace winze
