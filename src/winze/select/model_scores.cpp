#include "winze/select/model_scores.h"

#include <algorithm>

#include "winze/explain/impurity.h"
#include "winze/explain/permutation.h"
#include "winze/kernels/dense.h"
#include "winze/learn/boosting.h"
#include "winze/learn/forest.h"

namespace winze {

Ranking rank_by_lasso(const Dataset& data, const ScoreOptions& options, Context& context) {
  Ranking ranking{"lasso", "penalty at which the column enters the Lasso path"};
  const LassoPath& path = ranking.path.emplace(lasso_path(data, options, context));
  ranking.scores = path.entry_alphas;
  ranking.order = path.entry_order;
  for (std::size_t j = 0; j < path.names.size(); ++j) {
    if (path.entry_alphas[j] == 0) ranking.order.push_back(j);
  }
  ranking.details = {{"survival", path.survival}};
  return ranking;
}

std::size_t best_lasso_step(const LassoPath& path, const Dataset& data) {
  const double rows = Outcome(data).total;
  const double price = std::log(rows) + 2 * std::log(static_cast<double>(path.weights.columns));
  std::vector<double> criteria;
  for (std::size_t step = 0; step < path.alphas.size(); ++step) {
    const std::span<const double> weights = path.weights.row(step);
    const auto used = static_cast<double>(weights.size() - std::count(weights.begin(), weights.end(), 0.0));
    if (step > 0 && used > rows / 2) break;  // a fit that close says nothing about the noise
    const double loss = path.losses[step];
    criteria.push_back(rows * (data.target.is_classification() ? 2 * loss : std::log(loss)) + price * used);
  }
  return std::min_element(criteria.begin(), criteria.end()) - criteria.begin();
}

Ranking rank_by_trees(const Dataset& data, const ScoreOptions& options, Context& context) {
  ForestOptions forest;
  forest.seed = options.seed;
  forest.min_samples_leaf = static_cast<int>(std::max<std::size_t>(3, data.rows() / 2000));
  Ranking ranking{"tree", "fall in impurity on unseen rows"};
  // Out of the bag is not unseen where rows come in groups, in copies or in time.
  const std::vector<std::uint32_t> units = inseparable_units(data);
  if (can_split(data) && (!data.time.empty() || *std::max_element(units.begin(), units.end()) + 1 < data.rows())) {
    const Fold fold = make_holdout(data, 0.3, options.seed);
    const auto model = fit_forest(data.take(fold.train), forest, context).model;
    ranking.scores = heldout_impurity_importance(*model, data.take(fold.test), context).values;
    return ranking;
  }
  const UnseenRows out_of_bag = [&](std::size_t tree) {
    const std::vector<std::uint32_t> counts = bag_counts(data, forest, tree);
    Rows rows = all_rows(data.rows());
    std::erase_if(rows, [&](Row row) { return counts[row] > 0; });
    return rows;
  };
  ranking.scores =
      heldout_impurity_importance(*fit_forest(data, forest, context).model, data, context, out_of_bag).values;
  return ranking;
}

Ranking rank_by_permutation(const Dataset& data, const ScoreOptions& options, Context& context) {
  BoostingOptions boosting;
  boosting.seed = options.seed;
  boosting.n_estimators = 200;
  boosting.learning_rate = 0.15;
  boosting.n_iter_no_change = 10;
  boosting.min_samples_leaf = static_cast<int>(std::clamp<std::size_t>(data.rows() / 30, 1, 20));
  PermutationOptions shuffles;
  shuffles.seed = options.seed;
  shuffles.scoring = options.scoring;
  shuffles.positive = options.positive;
  shuffles.n_repeats = 2;
  const std::vector<Fold> folds = folds_for(data, options);
  Ranking ranking{"permutation", "", {}, std::vector<double>(data.table.width())};
  for (const Fold& fold : folds) {
    const auto model = fit_boosting(data.take(fold.train), boosting, context);
    const Importance importance = permutation_importance(*model, data.take(fold.test), shuffles, context);
    axpy(1 / static_cast<double>(folds.size()), importance.values, ranking.scores);
    ranking.measure = importance.measure + " when the column is shuffled";
  }
  return ranking;
}

}  // namespace winze
