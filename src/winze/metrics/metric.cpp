#include "winze/metrics/metric.h"

#include <algorithm>
#include <array>

#include "winze/base/text.h"
#include "winze/metrics/class_label.h"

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
  constexpr std::array<std::array<std::string_view, 2>, 5> in_scikit_learn{{{"neg_log_loss", "log_loss"},
                                                                            {"neg_brier_score", "brier"},
                                                                            {"neg_mean_squared_error", "mse"},
                                                                            {"neg_root_mean_squared_error", "rmse"},
                                                                            {"neg_mean_absolute_error", "mae"}}};
  for (const auto& [theirs, ours] : in_scikit_learn) name = name == theirs ? ours : name;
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
  const std::string spelled = spelled_as_class(std::string(label), target.label_type);
  for (std::size_t k = 0; k < target.classes.size(); ++k) {
    if (target.classes[k] == spelled) return k;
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
