#include "winze/discover/evidence.h"

#include <algorithm>
#include <map>

#include "winze/base/distributions.h"
#include "winze/base/sort.h"
#include "winze/data/units.h"
#include "winze/discover/baselines.h"
#include "winze/discover/linear_design.h"
#include "winze/formula/evaluate.h"
#include "winze/kernels/dense.h"

namespace winze {
namespace {

constexpr double smallest_gain = 0.001;

constexpr std::size_t stretches_of_time = 30;
// Folds share training rows, so their errors are not independent and the plain variance of their mean is too small.
constexpr double variance_of_folds = 1.2;
// The user's booster trains on every row, not on two thirds of them, and so learns more of a formula by itself. The
// interval's lower end counts on only this share of the loss that the features removed.
constexpr double lasting_share = 0.75;
// A booster that leaves less than this share of a constant's loss makes only a few rare errors.
constexpr double little_left = 0.08;
constexpr std::size_t few_rows = 5'000;

Table feature_table(const std::vector<Feature>& features, const Table& table, Context& context) {
  std::vector<Column> columns(features.size(), added_column(0, {}));
  context.for_each(features.size(),
                   [&](std::size_t i) { columns[i] = added_column(i, evaluate(features[i].formula, table)); });
  return Table(std::move(columns), table.rows());
}

// Like a user's own, it takes smaller steps than the search's boosters. Where many fits are averaged, their trees
// also draw columns, so that the fits differ more.
BoostingOptions user_booster(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  BoostingOptions options = quick_booster(rows, seed);
  options.learning_rate = 0.15;
  options.n_estimators = 400;
  options.n_iter_no_change = 12;
  options.max_leaf_nodes = std::clamp(static_cast<int>(rows / 50), 12, 31);
  options.colsample_bytree = std::clamp(300.0 / static_cast<double>(columns), 0.1, rows < few_rows ? 0.8 : 1);
  return options;
}

// The rows to train on and to stop early on. Few rows make one fit noisy, so there several are made, to be averaged.
std::vector<Fold> stopping_folds(const Dataset& train, std::uint64_t seed) {
  if (train.rows() < few_rows) return make_folds(train, 5, seed);
  std::vector<Fold> folds = make_folds(train, 8, seed);
  folds.erase(folds.begin(), folds.end() - std::min<std::size_t>(train.rows() < 30'000 ? 3 : 1, folds.size()));
  return folds;
}

// A number for each tested row, shared by rows whose errors may move together.
std::vector<std::uint32_t> clusters_of(const Dataset& data, const Rows& tested) {
  std::vector<std::uint32_t> clusters(tested.size());
  if (data.groups.empty() && !data.time.empty()) {
    const Rows order = sort_order(items_at(data.time, tested));
    for (std::size_t place = 0; place < order.size(); ++place)
      clusters[order[place]] = place * stretches_of_time / order.size();
  } else {
    const std::vector<std::uint32_t> units = inseparable_units(data);
    for (std::size_t i = 0; i < tested.size(); ++i) clusters[i] = units[tested[i]];
  }
  return clusters;
}

}  // namespace

UnseenTest::UnseenTest(const Job& job, const Dataset& data, bool additive)
    : job_(job), data_(data), additive_(additive) {
  if (job.options.for_model == ForModel::trees)
    bins_ = bin_table(data.table.select(job.modelled), data.weights, narrow_bins, job.context);
}

Matrix UnseenTest::predict_with_trees(const Fold& fold, const Table& added) const {
  Bins bins = bins_;
  for (BinnedColumn& column : bin_table(added, data_.weights, narrow_bins, job_.context))
    bins.push_back(std::move(column));
  BoostingOptions options = user_booster(fold.train.size(), bins.size(), job_.options.seed);
  if (additive_) options.max_leaf_nodes = 2;
  const Dataset train = data_.with_table(data_.table.select(job_.modelled)).take(fold.train);
  std::vector<Fold> stops{{all_rows(train.rows()), {}}};
  if (can_split(train)) {
    stops = stopping_folds(train, job_.options.seed + 2);
  } else {
    options.early_stopping = false;
    options.n_estimators = 30;
  }
  Matrix mean(data_.rows(), data_.target.scores());
  for (const Fold& stop : stops) {
    const Fold rows{items_at(fold.train, stop.train), items_at(fold.train, stop.test)};
    axpy(1 / static_cast<double>(stops.size()), boost(bins, data_, rows, options, job_.context).scores.values,
         mean.values);
    ++options.seed;
  }
  return mean;
}

Matrix UnseenTest::predict(const Fold& fold, const std::vector<Feature>& features) const {
  const Table added = feature_table(features, data_.table, job_.context);
  if (job_.options.for_model == ForModel::trees) return predict_with_trees(fold, added);
  const Table columns = without_outliers(data_.table.select(job_.modelled), fold.train);
  return linear_scores(data_.with_table(columns.beside(added)), fold.train, job_.context);
}

void UnseenTest::add_fold(const Fold& fold, const std::vector<Feature>& before, const std::vector<Feature>& after) {
  std::array<std::vector<double>, 2> losses;
  const bool same = std::equal(before.begin(), before.end(), after.begin(), after.end(),
                               [](const Feature& a, const Feature& b) { return a.formula == b.formula; });
  job_.context.for_each(same ? 1 : 2, [&](std::size_t side) {
    losses[side] = row_losses(data_, predict(fold, side == 0 ? before : after));
  });
  const std::vector<double> constant = row_losses(data_, constant_scores(data_));
  // No model can predict a class that it never saw, and such a row's great loss would drown all the others.
  const auto class_of = [&](Row row) {
    return data_.target.is_classification() ? static_cast<std::size_t>(data_.y[row]) : 0;
  };
  std::vector<bool> trained(data_.target.outputs());
  for (const Row row : fold.train) trained[class_of(row)] = true;
  for (const Row row : fold.test) {
    if (!trained[class_of(row)]) continue;
    tested_.push_back(row);
    constant_.push_back(constant[row]);
    before_.push_back(losses[0][row]);
    after_.push_back(losses[same ? 0 : 1][row]);
  }
  ++folds_;
  if (has_rows()) measured_ = measure();
}

// The delta method on the logarithm of the ratio of the losses, with a variance that allows for clusters.
Evidence UnseenTest::measure() const {
  std::vector<double> weights;
  double total = 0;
  for (const Row row : tested_) total += weights.emplace_back(data_.weight(row));
  Evidence evidence{data_.target.is_classification() ? "log loss" : "squared error",
                    job_.options.for_model == ForModel::linear ? "linear"
                    : additive_                                ? "stumps"
                                                               : "trees",
                    folds_ > 1 ? "folds" : "holdout",
                    tested_.size(),
                    dot(weights, before_) / total,
                    dot(weights, after_) / total};
  if (before_ == after_ || !(evidence.loss_before > 0) || !std::isfinite(evidence.loss_after)) return evidence;
  const double ratio = std::max(evidence.loss_after / evidence.loss_before, 1e-12);
  const std::vector<std::uint32_t> clusters = clusters_of(data_, tested_);
  std::map<std::uint32_t, double> influences;
  for (std::size_t i = 0; i < tested_.size(); ++i) {
    influences[clusters[i]] += weights[i] * (after_[i] / ratio - before_[i]) / (total * evidence.loss_before);
  }
  const auto count = static_cast<double>(std::max<std::size_t>(influences.size(), 2));
  double variance = 0;
  for (const auto& entry : influences) variance += entry.second * entry.second;
  variance *= count / (count - 1) * (folds_ > 1 ? variance_of_folds : 1);
  const double reach = influences.size() < 2 ? 5 : std::min(5.0, t_quantile(0.975, count - 1) * std::sqrt(variance));
  // Where little loss is left, it comes from rare errors that the rows tested may lack: allow for one more.
  const double worst =
      std::max(*std::max_element(before_.begin(), before_.end()), *std::max_element(after_.begin(), after_.end()));
  const double unseen_errors =
      worst / evidence.loss_before / static_cast<double>(tested_.size()) * std::max(0.0, 1 - ratio);
  evidence.gain = 1 - ratio;
  evidence.low = 1 - ratio * std::exp(reach) - unseen_errors;
  evidence.high = 1 - ratio * std::exp(-reach);
  return evidence;
}

bool UnseenTest::has_enough_rows() const { return tested_.size() >= fewest_tested_rows; }

Evidence UnseenTest::evidence() const {
  Evidence found = measured_;
  if (job_.options.for_model == ForModel::trees && found.low > 0) {
    found.low = lasting_share * found.low / (1 - (1 - lasting_share) * found.low);
  }
  return found;
}

double UnseenTest::strength() const {
  return measured_.gain > measured_.low ? 1.96 * measured_.gain / (measured_.gain - measured_.low) : 0;
}

double UnseenTest::share_left() const {
  double constant = 0;
  double after = 0;
  for (std::size_t i = 0; i < tested_.size(); ++i) {
    constant += data_.weight(tested_[i]) * constant_[i];
    after += data_.weight(tested_[i]) * after_[i];
  }
  return after / constant;
}

bool UnseenTest::proves_gain() const {
  if (!has_enough_rows()) return false;
  const Evidence found = evidence();
  return found.low > 0 && found.gain >= smallest_gain && share_left() < 1;
}

bool UnseenTest::leaves_little() const { return has_rows() && share_left() < little_left; }

}  // namespace winze
