#pragma once

#include "winze/kernels/cuts.h"
#include "winze/learn/tree.h"

namespace winze {

// A dataset made ready for growing trees by impurity, and shared by all the trees of one fit.
struct TreeProblem {
  // `default_bins` stands in where the options give no max_bins; without it, small data is searched exactly.
  TreeProblem(const Dataset& dataset, const GrowthOptions& growth, std::optional<int> default_bins, Context& context);

  double copies_of(Row row) const { return counts_weights ? data.weights[row] : 1; }
  double copy_weight(Row row) const { return copy_weights.empty() ? 1 : copy_weights[row]; }
  double weight(Row row) const { return copy_weight(row) * copies_of(row); }

  // Those of `rows` for which `wanted` is true, in their order.
  Rows rows_where(FunctionRef<bool(Row)> wanted) const;

  const Dataset& data;
  const GrowthOptions& options;
  Criterion criterion;
  Measure measure;  // two classes by Gini are a regression on 0 and 1
  bool counts_weights;
  std::vector<double> copy_weights;  // with class weights; empty when all are 1
  Rows rows;                         // those that have weight, class by class unless the measure is squared error
  Bins bins;
  std::vector<char> has_missing;  // of each column
  int max_bins = 0;               // 0 for no limit
};

}  // namespace winze
