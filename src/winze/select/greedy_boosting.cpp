#include <algorithm>

#include "winze/base/take.h"
#include "winze/learn/boosting.h"
#include "winze/select/greedy.h"

namespace winze {
namespace {

struct BinnedFolds {
  const Dataset& data;
  std::span<const Fold> folds;
  Bins bins;
  BoostingOptions options;

  Bins bins_of(std::span<const std::size_t> columns) const { return items_at(bins, columns); }

  Matrix predict(std::span<const std::size_t> columns, const Fold& fold, Context& context) const {
    const Matrix scores = boost(bins_of(columns), data, fold, options, context).scores;
    return apply_link(link_for(data.target), scores.take(fold.test));
  }

  // A column that might leave is judged by the gain of its splits. One that might enter is judged by a few more rounds
  // with it, against as many without.
  Matrix changes(std::span<const std::size_t> current, std::span<const std::size_t> candidates,
                 Context& context) const {
    const bool leaving = std::find(current.begin(), current.end(), candidates[0]) != current.end();
    BoostingOptions brief = options;
    brief.n_estimators = 4;
    brief.learning_rate = 0.3;
    brief.max_leaf_nodes = 8;
    Matrix result(candidates.size(), std::min<std::size_t>(folds.size(), 2));
    context.for_each(result.columns, [&](std::size_t f) {
      const Fold& fold = folds[folds.size() - 1 - f];
      const BoostedFit fit = current.empty() ? BoostedFit{} : boost(bins_of(current), data, fold, options, context);
      const Matrix* start = current.empty() ? nullptr : &fit.scores;
      const double without =
          leaving || current.empty() ? 0 : boost(bins_of(current), data, fold, brief, context, start).test_loss;
      context.for_each(candidates.size(), [&](std::size_t i) {
        if (leaving) {
          result(i, f) = fit.column_gain[std::find(current.begin(), current.end(), candidates[i]) - current.begin()];
          return;
        }
        Bins more = bins_of(current);
        more.push_back(bins[candidates[i]]);
        result(i, f) = boost(std::move(more), data, fold, brief, context, start).test_loss - without;
      });
    });
    return result;
  }
};

}  // namespace

GreedyModel greedy_boosting(const Dataset& data, std::span<const Fold> folds, std::uint64_t seed, Context& context) {
  BoostingOptions options;
  options.seed = seed;
  options.n_estimators = 40;
  options.learning_rate = 0.2;
  options.max_leaf_nodes = static_cast<int>(std::clamp<std::size_t>(data.rows() / 200, 4, 16));
  options.min_samples_leaf = static_cast<int>(std::clamp<std::size_t>(data.rows() / 30, 1, 20));
  options.l2_regularization = 1;
  options.early_stopping = false;
  const auto binned = std::make_shared<BinnedFolds>(
      BinnedFolds{data, folds, bin_table(data.table, data.weights, 63, context), options});
  return {
      [binned](auto columns, const Fold& fold, Context& inner) { return binned->predict(columns, fold, inner); },
      [binned](auto current, auto candidates, Context& inner) { return binned->changes(current, candidates, inner); }};
}

}  // namespace winze
