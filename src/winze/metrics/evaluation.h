#pragma once

#include "winze/metrics/metric.h"
#include "winze/metrics/ranking_curve.h"

namespace winze {

struct Score {
  Metric metric;
  double value;  // NaN where undefined, as ROC AUC is on rows of one class
};

struct Evaluation {
  TargetSpec target;
  std::optional<std::size_t> positive;  // absent where scores are averaged over the classes
  std::size_t rows = 0;
  std::vector<Score> scores = {};
  Matrix confusion = {};  // the weight of each true class (row) and predicted class (column)
};

// Weighted metrics, as scikit-learn defines them, over any number of batches in bounded memory.
// Precision, recall, F1, ROC AUC and average precision are those of the positive class: by default the second of two.
// With more classes and none chosen, they are plain means over the classes that occur, each against the rest.
class Evaluator {
 public:
  // No metrics means all that fit the task.
  explicit Evaluator(TargetSpec target, std::vector<Metric> metrics = {}, std::optional<std::size_t> positive = {});

  // `predictions` are as a Model gives them; `weights` may be empty.
  void add(const Matrix& predictions, std::span<const double> y, std::span<const double> weights);

  Evaluation result();

 private:
  void add_label(std::span<const double> probabilities, std::size_t label, double weight);
  void add_value(double prediction, double y, double weight);
  double value_of(Metric metric);
  double class_value(Metric metric, std::size_t label);

  TargetSpec target_;
  std::vector<Metric> metrics_;
  std::optional<std::size_t> positive_;
  bool wants_loss_ = true;
  std::size_t rows_ = 0;
  double weight_ = 0;
  double loss_ = 0;
  double brier_ = 0;
  double absolute_error_ = 0;
  double mean_ = 0;
  double spread_ = 0;  // weighted squares about the mean
  Matrix confusion_;
  std::vector<RankingCurve> curves_;  // the positive class's, or each class's; none unless a metric needs them
};

// One metric of predictions for the rows of `data`.
double score(Metric metric, const Matrix& predictions, const Dataset& data, std::optional<std::size_t> positive = {});

}  // namespace winze
