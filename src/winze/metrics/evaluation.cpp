#include "winze/metrics/evaluation.h"

#include <algorithm>

#include "winze/base/statistics.h"

namespace winze {
namespace {

// Distinct scores that the ranking curves may keep between them: 48 bytes each at the peak.
constexpr std::size_t curve_points = 2'000'000;

double ratio_or_zero(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

Evaluator::Evaluator(TargetSpec target, std::vector<Metric> metrics, std::optional<std::size_t> positive)
    : target_(std::move(target)),
      metrics_(metrics.empty() ? metrics_for(target_.task) : std::move(metrics)),
      positive_(positive),
      confusion_(target_.classes.size(), target_.classes.size()) {
  const std::size_t classes = target_.classes.size();
  for (const Metric metric : metrics_) parse_metric(metric_info(metric).name, target_.task);
  require(!positive || *positive < classes, "the positive class must be one of the target's {} classes", classes);
  if (!positive && classes == 2) positive_ = 1;
  const auto wants = [&](Metric metric) { return std::count(metrics_.begin(), metrics_.end(), metric) > 0; };
  wants_loss_ = !target_.is_classification() || wants(Metric::log_loss);
  if (wants(Metric::roc_auc) || wants(Metric::average_precision)) {
    const std::size_t count = positive_ ? 1 : classes;
    curves_.assign(count, RankingCurve(curve_points / count));
  }
}

void Evaluator::add(const Matrix& predictions, std::span<const double> y, std::span<const double> weights) {
  require(predictions.rows == y.size() && predictions.columns == target_.outputs(),
          "the predictions have {} rows of {} values; the target needs {} of {}", predictions.rows, predictions.columns,
          y.size(), target_.outputs());
  require(std::all_of(predictions.values.begin(), predictions.values.end(), [](double p) { return !std::isnan(p); }),
          "a prediction is missing, so it cannot be scored");
  rows_ += y.size();
  for (std::size_t row = 0; row < y.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    if (weight == 0) continue;
    weight_ += weight;
    if (wants_loss_) loss_ += weight * row_loss(target_.task, predictions.row(row), y[row]);
    if (target_.is_classification()) {
      add_label(predictions.row(row), static_cast<std::size_t>(y[row]), weight);
    } else {
      add_value(predictions(row, 0), y[row], weight);
    }
  }
}

void Evaluator::add_label(std::span<const double> probabilities, std::size_t label, double weight) {
  confusion_(label, predicted_class(probabilities)) += weight;
  for (std::size_t k = 0; k < probabilities.size(); ++k) {
    const double error = probabilities[k] - (k == label ? 1 : 0);
    brier_ += weight * error * error;
  }
  for (std::size_t curve = 0; curve < curves_.size(); ++curve) {
    const std::size_t k = positive_.value_or(curve);
    curves_[curve].add(probabilities[k], k == label, weight);
  }
}

void Evaluator::add_value(double prediction, double y, double weight) {
  absolute_error_ += weight * std::abs(prediction - y);
  const double step = y - mean_;
  mean_ += step * (weight / weight_);
  spread_ += weight * step * (y - mean_);
}

// NaN for a class that takes no part in the mean.
double Evaluator::class_value(Metric metric, std::size_t label) {
  if (metric == Metric::roc_auc) return curves_[positive_ ? 0 : label].roc_auc();
  if (metric == Metric::average_precision) return curves_[positive_ ? 0 : label].average_precision();
  double actual = 0;
  double predicted = 0;
  for (std::size_t k = 0; k < confusion_.rows; ++k) {
    actual += confusion_(label, k);
    predicted += confusion_(k, label);
  }
  const double hits = confusion_(label, label);
  if (metric == Metric::balanced_accuracy) return hits / actual;
  if (actual + predicted == 0) return missing;
  if (metric == Metric::f1) return 2 * hits / (actual + predicted);
  return ratio_or_zero(hits, metric == Metric::precision ? predicted : actual);
}

double Evaluator::value_of(Metric metric) {
  switch (metric) {
    case Metric::log_loss:
    case Metric::mse:
      return loss_ / weight_;
    case Metric::rmse:
      return std::sqrt(loss_ / weight_);
    case Metric::mae:
      return absolute_error_ / weight_;
    case Metric::r2:
      return defined(1 - loss_ / spread_);
    case Metric::brier:
      return brier_ / weight_ / (confusion_.rows == 2 ? 2 : 1);
    case Metric::accuracy: {
      double hits = 0;
      for (std::size_t k = 0; k < confusion_.rows; ++k) hits += confusion_(k, k);
      return hits / weight_;
    }
    default:
      break;
  }
  if (positive_ && metric != Metric::balanced_accuracy) return class_value(metric, *positive_);
  std::vector<double> by_class(confusion_.rows);
  for (std::size_t label = 0; label < by_class.size(); ++label) by_class[label] = class_value(metric, label);
  return mean_of_known(by_class);
}

Evaluation Evaluator::result() {
  Evaluation evaluation{target_, positive_, rows_, {}, confusion_};
  for (const Metric metric : metrics_) evaluation.scores.push_back({metric, value_of(metric)});
  return evaluation;
}

double score(Metric metric, const Matrix& predictions, const Dataset& data, std::optional<std::size_t> positive) {
  Evaluator evaluator(data.target, {metric}, positive);
  evaluator.add(predictions, data.y, data.weights);
  return evaluator.result().scores.front().value;
}

}  // namespace winze
