#include "winze/discover/baselines.h"

#include <algorithm>
#include <numeric>

#include "winze/base/take.h"

namespace winze {
namespace {

// Places in the search's bins.
std::vector<std::size_t> baseline_places(const Search& search) {
  constexpr std::size_t most_columns = 150;
  std::vector<std::size_t> places = search.most_important(search.modelled, most_columns);
  for (std::size_t& column : places) column = search.place_of(column);
  std::sort(places.begin(), places.end());
  return places;
}

BoostingOptions additive_booster(const Search& search) {
  BoostingOptions options = quick_booster(search.data.rows(), search.options.seed);
  options.max_leaf_nodes = 2;
  options.learning_rate = 0.5;
  options.n_estimators = 80;
  return options;
}

BoostingOptions deeper_booster(const Search& search) {
  BoostingOptions options = quick_booster(search.data.rows(), search.options.seed);
  options.learning_rate = 0.25;
  options.n_estimators = 60;
  return options;
}

struct CrossFit {
  Matrix scores;               // each row's from the fold that tests it; rows that none tests have the first fold's
  std::vector<double> shares;  // each column's share of the split gain, summed over the folds
};

CrossFit cross_fit(const Search& search, const Bins& bins, const BoostingOptions& options) {
  const std::vector<Fold> folds = inner_folds(search, 2);
  std::vector<BoostedFit> fits(folds.size());
  search.context.for_each(
      folds.size(), [&](std::size_t k) { fits[k] = boost(bins, search.data, folds[k], options, search.context); });
  CrossFit result{fits[0].scores, std::vector<double>(bins.size())};
  for (std::size_t k = 0; k < folds.size(); ++k) {
    for (const Row row : folds[k].test)
      std::copy_n(fits[k].scores.row(row).begin(), result.scores.columns, result.scores.row(row).begin());
    const double total = std::accumulate(fits[k].column_gain.begin(), fits[k].column_gain.end(), 1e-300);
    for (std::size_t j = 0; j < bins.size(); ++j) result.shares[j] += fits[k].column_gain[j] / total;
  }
  return result;
}

}  // namespace

BoostingOptions quick_booster(std::size_t rows, std::uint64_t seed) {
  BoostingOptions options;
  options.seed = seed;
  options.learning_rate = 0.2;
  options.n_estimators = 120;
  options.n_iter_no_change = 8;
  options.max_leaf_nodes = std::clamp(static_cast<int>(rows / 100), 8, 24);
  options.min_samples_leaf = std::clamp(static_cast<int>(rows / 20), 2, 20);
  options.l2_regularization = 1;
  return options;
}

Bins baseline_bins(const Search& search) { return items_at(search.bins, baseline_places(search)); }

std::vector<Fold> inner_folds(const Search& search, int count) {
  return can_split(search.data) ? make_folds(search.data, count, search.options.seed + 1) : std::vector<Fold>{};
}

void use_boosted_baselines(Search& search) {
  std::vector<Matrix> baselines{constant_scores(search.data)};
  search.use_scorer({search.data, baselines});
  const auto rows = static_cast<double>(search.data.rows());
  for (const std::size_t column : search.modelled) search.importance[column] = search.columns[column].scores[0] / rows;
  if (!can_split(search.data) || search.modelled.empty()) return;

  const std::vector<std::size_t> places = baseline_places(search);
  const Bins bins = items_at(search.bins, places);
  search.progress("fitting baselines", 0);
  for (const BoostingOptions& options : {additive_booster(search), deeper_booster(search)}) {
    if (search.deadline.passed(time_for_baselines)) break;
    CrossFit fit = cross_fit(search, bins, options);
    if (mean_loss(search.data, fit.scores) > 0.99 * mean_loss(search.data, baselines.back())) continue;
    for (std::size_t i = 0; i < places.size(); ++i) search.importance[search.modelled[places[i]]] += fit.shares[i];
    baselines.push_back(std::move(fit.scores));
  }
  search.use_scorer({search.data, baselines});

  const Matrix& strongest = baselines.back();
  search.baseline_losses = row_losses(search.data, strongest);
  for (std::size_t k = 0; k < std::min<std::size_t>(strongest.columns, 8); ++k)
    search.baseline_score = std::max(search.baseline_score, search.scorer.score(strongest.column(k))[0]);
}

void use_baseline_with(Search& search, const Bins& features) {
  Bins bins = baseline_bins(search);
  bins.insert(bins.end(), features.begin(), features.end());
  BoostingOptions options = deeper_booster(search);
  options.colsample_bytree = 0.5;
  const std::array baselines{constant_scores(search.data), cross_fit(search, bins, options).scores};
  search.use_scorer({search.data, baselines});
  search.baseline_losses = row_losses(search.data, baselines.back());
}

}  // namespace winze
