#include "winze/learn/boosting.h"

#include "winze/base/statistics.h"
#include "winze/base/take.h"
#include "winze/learn/booster.h"
#include "winze/learn/split_gains.h"

namespace winze {
namespace {

// A holdout smaller than this says too little about when to stop.
constexpr double least_holdout_rows = 200;
constexpr int stopping_folds = 4;

// The training rows, the test rows, then any others; nothing if they stand so already.
Rows training_first(const Fold& fold, std::size_t rows) {
  require(!fold.train.empty(), "boosting needs a row to train on");
  Rows order = fold.train;
  order.insert(order.end(), fold.test.begin(), fold.test.end());
  std::vector<char> listed(rows);
  for (const Row row : order) {
    require(row < rows && listed[row] == 0, "row {} is listed twice, or is not one of the {} rows", row, rows);
    listed[row] = 1;
  }
  for (Row row = 0; row < rows; ++row) {
    if (listed[row] == 0) order.push_back(row);
  }
  return std::is_sorted(order.begin(), order.end()) ? Rows{} : order;
}

// `values` in that order, kept in `copy` if one is needed.
std::span<const double> in_order(const std::vector<double>& values, const Rows& order, std::vector<double>& copy) {
  if (order.empty() || values.empty()) return values;
  copy = items_at(values, order);
  return copy;
}

// Fills in the trees, rounds and test loss of `fit`; returns the scores as of those, if they are wanted.
Matrix run_rounds(Booster& booster, const BoostingOptions& options, bool wants_scores, BoostedFit& fit,
                  Context& context) {
  constexpr double least_share_gained = 1e-7;
  fit.test_loss = booster.test_loss();
  const bool stops_early = options.early_stopping && !std::isnan(fit.test_loss);
  Matrix best_scores = stops_early && wants_scores ? booster.scores() : Matrix{};
  std::size_t best_trees = 0;
  for (int round = 0; round < options.n_estimators && booster.add_round(round, fit.trees); ++round) {
    context.progress("boosting", (round + 1.0) / options.n_estimators);
    if (stops_early) {
      const double loss = booster.test_loss();
      if (!(loss < fit.test_loss * (1 - least_share_gained))) {
        if (round + 1 - fit.rounds >= options.n_iter_no_change) break;
        continue;
      }
      fit.test_loss = loss;
      if (wants_scores) best_scores = booster.scores();
    }
    fit.rounds = round + 1;
    best_trees = fit.trees.size();
  }
  fit.trees.resize(best_trees);
  if (stops_early) return best_scores;
  fit.test_loss = booster.test_loss();
  return std::move(booster.scores());
}

BoostedFit boost_rows(Bins bins, const Dataset& targets, const Fold& rows, const BoostingOptions& options,
                      Context& context, const Matrix* initial_scores, bool wants_scores) {
  const std::size_t count = targets.rows();
  const std::size_t width = targets.target.scores();
  const Rows order = training_first(rows, count);
  const auto source = [&](std::size_t i) { return order.empty() ? i : order[i]; };
  if (!order.empty()) context.for_each(bins.size(), [&](std::size_t j) { bins[j] = bins[j].take(order); });
  const std::vector<double> weights = class_weighted(targets, options.class_weight);
  std::array<std::vector<double>, 3> reordered;
  BoostingRows data{std::move(bins),
                    targets.target,
                    in_order(targets.y, order, reordered[0]),
                    in_order(weights, order, reordered[1]),
                    {},
                    rows.train.size(),
                    rows.test.size()};
  if (counts_copies(targets.weights)) data.copies = in_order(targets.weights, order, reordered[2]).first(data.train);

  BoostedFit fit;
  fit.base = initial_scores != nullptr ? std::vector<double>(width)
                                       : base_scores(data, loss_for(targets.target, options.loss));
  Matrix scores(width, count);
  for (std::size_t k = 0; k < width; ++k) {
    for (std::size_t i = 0; i < count; ++i) {
      scores(k, i) = initial_scores != nullptr ? (*initial_scores)(source(i), k) : fit.base[k];
    }
  }
  Booster booster(data, std::move(scores), options, context);
  scores = run_rounds(booster, options, wants_scores, fit, context);

  if (wants_scores) fit.scores = Matrix(count, width);
  for (std::size_t i = 0; i < fit.scores.rows; ++i) {
    for (std::size_t k = 0; k < width; ++k) fit.scores(source(i), k) = scores(k, i);
  }
  fit.column_gain = split_gains(fit.trees, data.bins.size());
  return fit;
}

// The mean of the best numbers of rounds in a few folds.
int cross_validated_rounds(const Bins& bins, const Dataset& data, const BoostingOptions& options, Context& context) {
  const std::vector<Fold> folds = make_folds(data, stopping_folds, options.seed);
  std::vector<double> rounds(folds.size());
  context.for_each(folds.size(), [&](std::size_t i) {
    rounds[i] = boost_rows(bins, data, folds[i], options, context, nullptr, false).rounds;
  });
  return static_cast<int>(std::ceil(mean_of_known(rounds)));
}

}  // namespace

BoostedFit boost(Bins bins, const Dataset& targets, const Fold& rows, const BoostingOptions& options, Context& context,
                 const Matrix* initial_scores) {
  validate(options);
  require(targets.target.outputs() > 1 || !targets.target.is_classification(), "boosting needs two classes or more");
  for (const BinnedColumn& column : bins) {
    require(column.is_narrow() && column.size() == targets.rows(), "each column needs {} rows in at most {} bins",
            targets.rows(), narrow_bins);
  }
  require(initial_scores == nullptr ||
              (initial_scores->rows == targets.rows() && initial_scores->columns == targets.target.scores()),
          "the initial scores must be {} by {}", targets.rows(), targets.target.scores());
  return boost_rows(std::move(bins), targets, rows, options, context, initial_scores, true);
}

std::shared_ptr<const TreeEnsemble> fit_boosting(const Dataset& data, const BoostingOptions& options,
                                                 Context& context) {
  validate(options);
  if (data.target.is_classification() && data.target.outputs() < 2) require_varied_target(data);
  BoostingOptions plan = options;
  plan.loss = loss_for(data.target, options.loss);
  Bins bins = bin_table(data.table, data.weights, options.max_bins, context);

  Rows column_of = all_rows(bins.size());
  for (Row j = 0; j < data.table.width(); ++j) {
    context.check();
    const Bins further = further_levels(data.table[j], data.weights, bins[j], options.max_bins);
    bins.insert(bins.end(), further.begin(), further.end());
    column_of.resize(bins.size(), j);
  }

  Fold rows{all_rows(data.rows()), {}};
  if (options.early_stopping && can_split(data)) {
    if (static_cast<double>(data.rows()) * options.validation_fraction >= least_holdout_rows) {
      rows = make_holdout(data, options.validation_fraction, options.seed);
    } else {
      plan.n_estimators = std::max(1, cross_validated_rounds(bins, data, options, context));
    }
  }
  BoostedFit fit = boost_rows(std::move(bins), data, rows, plan, context, nullptr, false);
  for (Tree& tree : fit.trees) {
    for (Node& node : tree.nodes) {
      if (!node.is_leaf()) node.column = static_cast<std::int32_t>(column_of[node.column]);
    }
  }
  return std::make_shared<const TreeEnsemble>(data.table.schema(), data.target, EnsembleKind::boosting,
                                              std::move(fit.trees), std::move(fit.base), link_for(data.target));
}

int rounds_of(const TreeEnsemble& booster) {
  const std::vector<Tree>& trees = booster.trees();
  int rounds = 0;
  for (std::size_t i = 0; i < trees.size(); ++i)
    rounds += i == 0 || trees[i].first_score <= trees[i - 1].first_score ? 1 : 0;
  return rounds;
}

}  // namespace winze
