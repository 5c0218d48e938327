#pragma once

#include <optional>

#include "winze/base/matrix.h"
#include "winze/data/dataset.h"

namespace winze {

enum class Metric {
  log_loss,
  accuracy,
  balanced_accuracy,
  roc_auc,
  average_precision,
  precision,
  recall,
  f1,
  brier,
  mse,
  rmse,
  mae,
  r2,
};

struct MetricInfo {
  Metric metric;
  std::string_view name;   // as typed after --metric
  std::string_view title;  // as people read it
  Task task;
  bool higher_is_better;
};

const MetricInfo& metric_info(Metric metric);
std::vector<Metric> metrics_for(Task task);

// Log loss or mean squared error.
Metric default_metric(Task task);

// An empty name is the default metric. One that is unknown, or is for the other task, is an error.
Metric parse_metric(std::string_view name, Task task);

// The class that --positive names; nothing for an empty label.
std::optional<std::size_t> positive_class(const TargetSpec& target, std::string_view label);

// The class of the largest probability; ties go to the first.
std::size_t predicted_class(std::span<const double> probabilities);

// One row's log loss or squared error. Probabilities are clipped, so that it is finite.
double row_loss(Task task, std::span<const double> prediction, double y);

}  // namespace winze
