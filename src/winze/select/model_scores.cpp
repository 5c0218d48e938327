#include "winze/select/model_scores.h"

#include <algorithm>

#include "winze/data/units.h"
#include "winze/explain/impurity.h"
#include "winze/explain/permutation.h"
#include "winze/kernels/dense.h"
#include "winze/learn/boosting.h"
#include "winze/learn/forest.h"
#include "winze/learn/linear.h"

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
  if (can_split(data) && (!data.time.empty() || count_units(inseparable_units(data)) < data.rows())) {
    const Fold fold = make_holdout(data, 0.3, options.seed);
    const auto model = fit_forest(data.take(fold.train), forest, context).model;
    ranking.scores = heldout_impurity_importance(*model, data.take(fold.test), context).values;
    return ranking;
  }
  ranking.scores = out_of_bag_importance(*fit_forest(data, forest, context).model, data, forest, context).values;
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

std::vector<double> svm_weights(const Dataset& data, Context& context) {
  LinearOptions options;
  options.loss = ClassLoss::squared_hinge;
  std::vector<double> result;
  for (const LinearTerm& term : fit_linear_weights(data, options, context).terms) {
    const std::vector<double>& weights = term.weights.values;
    const double size = std::sqrt(dot(weights, weights) / std::max(1.0, static_cast<double>(weights.size())));
    result.push_back(term.spread * (weights.size() == 1 ? weights[0] : size));
  }
  return result;
}

}  // namespace winze
