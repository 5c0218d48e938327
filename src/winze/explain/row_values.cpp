#include "winze/explain/row_values.h"

#include <algorithm>

#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/data/folds.h"
#include "winze/learn/out_of_bag.h"
#include "winze/metrics/metric.h"

namespace winze {
namespace {

constexpr int bags_in_round = 3;

// A row is suspect when another class is likelier than that class is, on average, on its own rows (the rule of
// confident learning), and at least twice as likely as the row's label.
std::vector<bool> suspect_labels(const Matrix& predictions, const Dataset& data) {
  std::vector<double> confidence(predictions.columns);
  std::vector<double> weights(predictions.columns);
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const auto label = static_cast<std::size_t>(data.y[row]);
    if (std::isnan(predictions(row, label))) continue;
    confidence[label] += data.weight(row) * predictions(row, label);
    weights[label] += data.weight(row);
  }
  std::vector<bool> suspect(data.rows());
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const std::span<const double> chances = predictions.row(row);
    const std::size_t likeliest = predicted_class(chances);
    suspect[row] = chances[likeliest] >= 2 * chances[static_cast<std::size_t>(data.y[row])] &&
                   chances[likeliest] * weights[likeliest] >= confidence[likeliest];
  }
  return suspect;
}

// An error of more than three times the 90th percentile: for normal errors, five standard deviations.
std::vector<bool> suspect_targets(const Matrix& predictions, const Dataset& data) {
  std::vector<double> errors(data.rows());
  double largest_target = 0;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    errors[row] = std::abs(predictions(row, 0) - data.y[row]);
    largest_target = std::max(largest_target, std::abs(data.y[row]));
  }
  const std::vector<double> sorted = sorted_values(errors);
  const double usual = sorted.empty() ? missing : sorted[(sorted.size() - 1) * 9 / 10];
  const double rounding = 1e-12 * largest_target;
  std::vector<bool> suspect(data.rows());
  for (std::size_t row = 0; row < data.rows(); ++row) suspect[row] = errors[row] > 3 * usual + rounding;
  return suspect;
}

}  // namespace

Matrix out_of_bag_predictions(const Learner& learner, const Dataset& data, const RowValueOptions& options,
                              Context& context) {
  validate(options);
  Matrix sums(data.rows(), data.target.outputs());
  std::vector<double> counts(data.rows());
  for (int round = 0; round < options.n_rounds; ++round) {
    context.progress("predicting out of bag", round, options.n_rounds);
    const std::uint64_t seed = Random(options.seed, "row values", round).bits() >> 33;
    const std::vector<Fold> bags = make_folds(data, bags_in_round, seed);
    context.for_each(bags.size(), [&](std::size_t i) {
      const Rows& left_out = bags[i].test;
      const ModelPtr model = learner(data.take(bags[i].train), seed + i, context);
      const Matrix predictions = model->predict(data.table.take(left_out), context);
      for (std::size_t at = 0; at < left_out.size(); ++at) {
        for (std::size_t k = 0; k < sums.columns; ++k) sums(left_out[at], k) += predictions(at, k);
        ++counts[left_out[at]];
      }
    });
  }
  return per_vote(std::move(sums), counts);
}

RowValues row_values(const Matrix& predictions, const Dataset& data) {
  const bool has_classes = data.target.is_classification();
  const std::vector<bool> suspect =
      has_classes ? suspect_labels(predictions, data) : suspect_targets(predictions, data);
  std::size_t count = data.source_size;
  for (std::size_t row = 0; row < data.rows(); ++row) count = std::max<std::size_t>(count, data.source_row(row) + 1);
  const std::vector<double> blank(count, missing);
  RowValues result{blank, blank, blank, {}};
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const Row place = data.source_row(row);
    const std::span<const double> prediction = predictions.row(row);
    result.given[place] = data.y[row];
    if (std::isnan(prediction[0])) continue;
    result.values[place] = has_classes ? prediction[static_cast<std::size_t>(data.y[row])]
                                       : -row_loss(Task::regression, prediction, data.y[row]);
    result.predicted[place] = has_classes ? static_cast<double>(predicted_class(prediction)) : prediction[0];
    if (suspect[row]) result.suspects.push_back(place);
  }
  sort_highest_first(result.suspects, [&](Row place) { return -result.values[place]; });
  return result;
}

}  // namespace winze
