#include "winze/discover/for_trees.h"

#include <algorithm>
#include <numeric>

#include "winze/discover/shortlist.h"
#include "winze/discover/tune.h"
#include "winze/formula/statistics.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

constexpr std::size_t most_baseline_columns = 150;

// Places in the search's bins. Of very many columns, those that matter most.
std::vector<std::size_t> baseline_places(const Search& search) {
  std::vector<std::size_t> places;
  for (const std::size_t column : search.most_important(search.modelled, most_baseline_columns)) {
    places.push_back(search.place_of(column));
  }
  std::sort(places.begin(), places.end());
  return places;
}

Bins bins_at(const Bins& bins, std::span<const std::size_t> places) {
  Bins chosen;
  for (const std::size_t place : places) chosen.push_back(bins[place]);
  return chosen;
}

std::vector<Fold> inner_folds(const Search& search, int count) {
  return can_split(search.data) ? make_folds(search.data, count, search.options.seed + 1) : std::vector<Fold>{};
}

// Each row's scores from the fold that tests it; rows that none tests keep those of the first.
Matrix out_of_fold(const std::vector<Fold>& folds, const std::vector<BoostedFit>& fits) {
  Matrix scores = fits[0].scores;
  for (std::size_t k = 1; k < folds.size(); ++k) {
    for (const Row row : folds[k].test)
      std::copy_n(fits[k].scores.row(row).begin(), scores.columns, scores.row(row).begin());
  }
  return scores;
}

// Fits boosters on the columns and parts of a shortlist.
class Trials {
 public:
  Trials(const Search& search, std::vector<Listed> shortlist, std::vector<Fold> folds)
      : search_(search),
        columns_(bins_at(search.bins, baseline_places(search))),
        shortlist_(std::move(shortlist)),
        folds_(std::move(folds)) {
    // A fold's test rows must meet a statistic as new rows would.
    for (const Fold& fold : folds_) {
      const Dataset train = search.data.take(fold.train);
      Bins& bins = listed_by_fold_.emplace_back();
      for (const Listed& listed : shortlist_) bins.push_back(listed.bins);
      search.context.for_each(bins.size(), [&](std::size_t i) {
        const Formula& formula = shortlist_[i].candidate.formula;
        if (uses(formula, Op::lookup)) bins[i] = bin_formula(fit_statistics(formula, train), search.data);
      });
    }
  }

  struct Result {
    std::vector<std::size_t> members;  // most useful first
    std::vector<double> shares;        // of their summed gain
    double loss = 0;
  };

  Result run(const std::vector<std::size_t>& members, double columns_per_tree) const {
    BoostingOptions options = quick_booster(search_.data.rows(), search_.options.seed);
    const auto width = static_cast<double>(columns_.size() + members.size());
    options.colsample_bytree = std::clamp(columns_per_tree / width, 0.1, 1.0);
    std::vector<BoostedFit> fits(folds_.size());
    search_.context.for_each(folds_.size(), [&](std::size_t k) {
      Bins bins = columns_;
      for (const std::size_t member : members) bins.push_back(listed_by_fold_[k][member]);
      BoostingOptions of_fold = options;
      of_fold.seed += k + members.size();
      fits[k] = boost(std::move(bins), search_.data, folds_[k], of_fold, search_.context);
    });
    Result result;
    std::vector<double> gains(members.size());
    for (const BoostedFit& fit : fits) {
      result.loss += fit.test_loss / static_cast<double>(fits.size());
      for (std::size_t i = 0; i < members.size(); ++i) gains[i] += fit.column_gain[columns_.size() + i];
    }
    Rows order = all_rows(members.size());
    std::stable_sort(order.begin(), order.end(), [&](Row a, Row b) { return gains[a] > gains[b]; });
    const double total = std::accumulate(gains.begin(), gains.end(), 0.0);
    for (const Row i : order) {
      if (!(gains[i] > 0)) break;
      result.members.push_back(members[i]);
      result.shares.push_back(gains[i] / total);
    }
    if (tune("SHOW", 0))
      fmt::print(stderr, "[{} members loss {:.5} rounds {}] ", members.size(), result.loss, fits[0].rounds);
    return result;
  }

  const Candidate& candidate(std::size_t member) const { return shortlist_[member].candidate; }

 private:
  const Search& search_;
  Bins columns_;
  std::vector<Listed> shortlist_;
  std::vector<Fold> folds_;
  std::vector<Bins> listed_by_fold_;
};

std::vector<std::size_t> first_of(std::vector<std::size_t> members, std::size_t count) {
  members.resize(std::min(members.size(), count));
  return members;
}

}  // namespace

BoostingOptions quick_booster(std::size_t rows, std::uint64_t seed) {
  BoostingOptions options;
  options.seed = seed;
  options.learning_rate = tune("LR", 0.2);
  options.n_estimators = tune("NEST", 120);
  options.n_iter_no_change = 8;
  options.max_leaf_nodes = std::clamp(static_cast<int>(rows / 100), 8, static_cast<int>(tune("LEAVES", 24)));
  options.min_samples_leaf = std::clamp(static_cast<int>(rows / 20), 2, 20);
  options.l2_regularization = 1;
  return options;
}

void use_boosted_baselines(Search& search) {
  std::vector<Matrix> baselines{constant_scores(search.data)};
  search.use_scorer({search.data, baselines});
  const auto rows = static_cast<double>(search.data.rows());
  for (const std::size_t column : search.modelled) search.importance[column] = search.columns[column].scores[0] / rows;
  const std::vector<Fold> folds = inner_folds(search, 2);
  if (folds.empty() || search.modelled.empty()) return;

  const std::vector<std::size_t> places = baseline_places(search);
  const Bins bins = bins_at(search.bins, places);
  BoostingOptions additive = quick_booster(search.data.rows(), search.options.seed);
  additive.max_leaf_nodes = 2;
  additive.learning_rate = 0.5;
  additive.n_estimators = tune("STUMPS", 80);
  BoostingOptions deeper = quick_booster(search.data.rows(), search.options.seed);
  deeper.learning_rate = 0.25;
  deeper.n_estimators = 60;
  std::vector<BoostedFit> fits(folds.size());
  double loss = mean_loss(search.data, baselines[0]);
  for (const BoostingOptions* options : {&additive, &deeper}) {
    if (search.deadline.passed(time_for_baselines)) break;
    search.progress("fitting baselines", options == &additive ? 0 : 0.05);
    search.context.for_each(
        folds.size(), [&](std::size_t k) { fits[k] = boost(bins, search.data, folds[k], *options, search.context); });
    Matrix scores = out_of_fold(folds, fits);
    const double reached = mean_loss(search.data, scores);
    if (reached > 0.99 * loss) continue;
    for (const BoostedFit& fit : fits) {
      const double total = std::accumulate(fit.column_gain.begin(), fit.column_gain.end(), 1e-300);
      for (std::size_t i = 0; i < places.size(); ++i)
        search.importance[search.modelled[places[i]]] += fit.column_gain[i] / total;
    }
    loss = reached;
    baselines.push_back(std::move(scores));
  }
  search.use_scorer({search.data, baselines});
}

std::vector<Feature> select_for_trees(Search& search, const Candidates& candidates) {
  const auto wanted = static_cast<std::size_t>(search.options.max_features);
  std::vector<Listed> shortlist =
      make_shortlist(search, candidates, std::max<std::size_t>(tune("SHORT", 120), 3 * wanted));
  tick("shortlist");
  std::vector<Fold> folds = inner_folds(search, 5);
  if (shortlist.empty() || folds.empty()) return {};
  // The last folds, which with times are the ones that train on most.
  const std::size_t used =
      std::clamp<std::size_t>(tune("FOLDROWS", 8'000) / search.data.rows(), 1, std::min<std::size_t>(3, folds.size()));
  folds.erase(folds.begin(), folds.end() - used);
  std::vector<std::size_t> everyone(shortlist.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  const Trials trials(search, std::move(shortlist), std::move(folds));
  tick("refit");

  search.progress("choosing features", 0.7);
  const auto in_time = [&] { return !search.deadline.passed(time_for_selection); };
  Trials::Result best = trials.run(everyone, tune("COLS", 40));
  if (best.members.size() > 2 * wanted && in_time())
    best = trials.run(first_of(best.members, 2 * wanted), tune("COLS", 40));
  if (best.members.size() > wanted && in_time()) best = trials.run(first_of(best.members, wanted), tune("COLS", 40));
  best.members = first_of(best.members, wanted);
  // Where a few features hold nearly all the gain, see whether the rest are needed at all.
  double held = 0;
  for (std::size_t count = 1; count < best.members.size() && count <= 8 && in_time(); ++count) {
    held += best.shares[count - 1];
    if (held < 0.75 || (count > 2 && count % 4 != 0)) continue;
    Trials::Result fewer = trials.run(first_of(best.members, count), 1e9);
    const double constant_loss = mean_loss(search.data, constant_scores(search.data));
    if (fewer.loss <= best.loss + 0.005 * (constant_loss - best.loss)) best = std::move(fewer);
  }
  tick("select");

  std::vector<Feature> features;
  for (std::size_t i = 0; i < best.members.size(); ++i) {
    const Candidate& candidate = trials.candidate(best.members[i]);
    features.push_back({"", candidate.formula, std::string(candidate.family), best.shares[i]});
  }
  return features;
}

}  // namespace winze
