#include "winze/metrics/metric.h"

#include <algorithm>
#include <array>

#include "winze/base/text.h"

namespace winze {
namespace {

constexpr std::array<MetricInfo, 13> all_metrics{{
    {Metric::log_loss, "log_loss", "log loss", Task::classification, false},
    {Metric::accuracy, "accuracy", "accuracy", Task::classification, true},
    {Metric::balanced_accuracy, "balanced_accuracy", "balanced accuracy", Task::classification, true},
    {Metric::roc_auc, "roc_auc", "ROC AUC", Task::classification, true},
    {Metric::average_precision, "average_precision", "average precision", Task::classification, true},
    {Metric::precision, "precision", "precision", Task::classification, true},
    {Metric::recall, "recall", "recall", Task::classification, true},
    {Metric::f1, "f1", "F1", Task::classification, true},
    {Metric::brier, "brier", "Brier score", Task::classification, false},
    {Metric::mse, "mse", "mean squared error", Task::regression, false},
    {Metric::rmse, "rmse", "root mean squared error", Task::regression, false},
    {Metric::mae, "mae", "mean absolute error", Task::regression, false},
    {Metric::r2, "r2", "R2", Task::regression, true},
}};

}  // namespace

const MetricInfo& metric_info(Metric metric) { return all_metrics.at(static_cast<std::size_t>(metric)); }

std::vector<Metric> metrics_for(Task task) {
  std::vector<Metric> metrics;
  for (const MetricInfo& info : all_metrics) {
    if (info.task == task) metrics.push_back(info.metric);
  }
  return metrics;
}

Metric default_metric(Task task) { return task == Task::classification ? Metric::log_loss : Metric::mse; }

Metric parse_metric(std::string_view name, Task task) {
  if (name.empty()) return default_metric(task);
  std::vector<std::string> names;
  for (const Metric metric : metrics_for(task)) {
    if (metric_info(metric).name == name) return metric;
    names.emplace_back(metric_info(metric).name);
  }
  fail("the metric for {} must be one of {}; got \"{}\"", task_name(task), join(names, ", "), name);
}

std::optional<std::size_t> positive_class(const TargetSpec& target, std::string_view label) {
  if (label.empty()) return std::nullopt;
  require(target.is_classification(), "a positive class was given, but the task is regression");
  for (std::size_t k = 0; k < target.classes.size(); ++k) {
    if (target.classes[k] == label) return k;
  }
  if (const auto number = parse_number(label); number && target.label_type == ColumnType::number) {
    if (number_text(*number) != label) return positive_class(target, number_text(*number));
  }
  fail(R"(target "{}" has no class "{}"{})", target.name, label, suggestion(label, target.classes));
}

std::size_t predicted_class(std::span<const double> probabilities) {
  return std::max_element(probabilities.begin(), probabilities.end()) - probabilities.begin();
}

double row_loss(Task task, std::span<const double> prediction, double y) {
  if (task == Task::regression) return (prediction[0] - y) * (prediction[0] - y);
  constexpr double least = std::numeric_limits<double>::epsilon();
  return -std::log(std::clamp(prediction[static_cast<std::size_t>(y)], least, 1 - least));
}

}  // namespace winze
