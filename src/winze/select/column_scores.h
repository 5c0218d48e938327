#pragma once

#include "winze/data/folds.h"
#include "winze/metrics/metric.h"
#include "winze/select/contingency.h"
#include "winze/select/outcome.h"

// Scores of one column, given as a value for each row of a dataset with NaN where it is missing.
namespace winze {

// Rosenbaum's Q: the values of one class above all of the other's, plus the other's below all of the first's. With
// more classes, the best of each against the rest; a numeric target is cut at its median.
TestResult rosenbaum_q(std::span<const double> values, const Outcome& outcome);

// Pearson's statistic on the column's bins or levels. Missing values have a bin of their own.
TestResult chi_square(std::span<const double> values, const Outcome& outcome, bool is_category = false);

// In nats, on the same bins.
TestResult mutual_information(std::span<const double> values, const Outcome& outcome, bool is_category = false);

// Of a threshold on the column, in the better direction; with three classes or more, the mean of each against the
// rest. The p-value is Mann and Whitney's, or Kruskal and Wallis's.
TestResult roc_auc(std::span<const double> values, const Outcome& outcome);

// Average precision likewise, for the `positive` class: by default the second of two, or the mean over more.
double pr_auc(std::span<const double> values, const Outcome& outcome, std::optional<std::size_t> positive = {});

struct FoldScoring {
  std::span<const Fold> folds;
  Metric metric;
  std::optional<std::size_t> positive = {};
};

// The metric's mean over the folds for the k nearest rows by this column, with all that tie with the farthest. A
// missing value, or a category's level, is near only its like.
double knn_score(std::span<const double> values, const Dataset& data, const FoldScoring& validation, int k,
                 bool is_category = false);

// The same for the one threshold that leaves the least squared error (for classes, Gini impurity).
double stump_score(std::span<const double> values, const Dataset& data, const FoldScoring& validation,
                   bool is_category = false);

}  // namespace winze
