#include "winze/discover/for_trees.h"

#include <algorithm>
#include <numeric>

#include "winze/base/take.h"
#include "winze/discover/shortlist.h"

#include "winze/formula/statistics.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

constexpr std::size_t most_baseline_columns = 150;
constexpr std::size_t shortlist_size = 240;
constexpr double columns_per_tree = 40;
constexpr std::size_t contest_rows = 25'000;  // a smaller table is fitted on several folds, to the same work

// Places in the search's bins. Of very many columns, those that matter most.
std::vector<std::size_t> baseline_places(const Search& search) {
  std::vector<std::size_t> places;
  for (const std::size_t column : search.most_important(search.modelled, most_baseline_columns)) {
    places.push_back(search.place_of(column));
  }
  std::sort(places.begin(), places.end());
  return places;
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
class Contest {
 public:
  Contest(const Search& search, std::vector<Listed> shortlist, std::vector<Fold> folds)
      : search_(search),
        columns_(items_at(search.bins, baseline_places(search))),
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

  struct Use {
    std::size_t member;
    double gain = 0;
    double votes = 0;  // the same with each tree counted alike, so that the first few trees do not decide
  };
  struct Result {
    std::vector<Use> uses;  // of the members that any tree used
    double loss = 0;
  };

  Result run(const std::vector<std::size_t>& members) const {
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
    for (const std::size_t member : members) result.uses.push_back({member});
    for (const BoostedFit& fit : fits) {
      result.loss += fit.test_loss / static_cast<double>(fits.size());
      for (const Tree& tree : fit.trees) {
        double total = 0;
        for (const Node& node : tree.nodes) total += node.gain;
        for (const Node& node : tree.nodes) {
          if (node.column < std::ssize(columns_)) continue;
          Use& use = result.uses[node.column - columns_.size()];
          use.gain += node.gain;
          use.votes += node.gain / total;
        }
      }
    }
    std::erase_if(result.uses, [](const Use& use) { return !(use.gain > 0); });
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

// Puts the most useful first, and returns up to `count` of them.
std::vector<std::size_t> best_by(double Contest::Use::*measure, std::vector<Contest::Use>& uses, std::size_t count) {
  std::stable_sort(uses.begin(), uses.end(), [&](const auto& a, const auto& b) { return a.*measure > b.*measure; });
  std::vector<std::size_t> members;
  for (std::size_t i = 0; i < std::min(count, uses.size()); ++i) members.push_back(uses[i].member);
  return members;
}

// The best formula of a few columns that alone beats the baseline model. Longer formulas that only approach it share
// its gain in a booster, and would hide it.
std::optional<std::size_t> short_champion(const Search& search, const Contest& contest, const Contest::Result& result) {
  std::optional<std::size_t> champion;
  for (const Contest::Use& use : result.uses) {
    const Candidate& candidate = contest.candidate(use.member);
    const bool is_short = candidate.family != "directions" && !uses(candidate.formula, Op::lookup) &&
                          columns_of(candidate.formula).size() <= 4;
    if (!is_short || candidate.scores[0] <= search.baseline_score) continue;
    if (!champion || candidate.merit() > contest.candidate(*champion).merit()) champion = use.member;
  }
  return champion;
}

// Where a few features hold most of the gain, sees whether the rest are needed at all. One trial is noisy, so the few
// must do better, unless the gain is so great that the noise is nothing beside it.
Contest::Result fewest_needed(const Search& search, const Contest& contest, Contest::Result best) {
  const double gain = search.baseline_loss - best.loss;
  const double tolerance = gain > 0.4 * search.baseline_loss ? 0.05 * gain : 0;
  if (const auto champion = short_champion(search, contest, best);
      champion && !search.deadline.passed(time_for_selection)) {
    if (Contest::Result alone = contest.run({*champion}); alone.loss <= best.loss) return alone;
  }
  double total = 0;
  for (const Contest::Use& use : best.uses) total += use.gain;
  for (const std::size_t count : {1, 2, 3, 5, 8}) {
    const std::vector<std::size_t> members = best_by(&Contest::Use::gain, best.uses, count);
    if (count >= best.uses.size() || search.deadline.passed(time_for_selection)) break;
    double held = 0;
    for (std::size_t i = 0; i < count; ++i) held += best.uses[i].gain;
    const bool dominate = best.uses[count - 1].gain > 2.5 * best.uses[count].gain;
    if (dominate ? held < 0.5 * total : tolerance == 0 || held < 0.85 * total) continue;
    if (Contest::Result fewer = contest.run(members); fewer.loss <= best.loss + tolerance) return fewer;
  }
  return best;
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

void use_boosted_baselines(Search& search) {
  std::vector<Matrix> baselines{constant_scores(search.data)};
  search.use_scorer({search.data, baselines});
  const auto rows = static_cast<double>(search.data.rows());
  for (const std::size_t column : search.modelled) search.importance[column] = search.columns[column].scores[0] / rows;
  const std::vector<Fold> folds = inner_folds(search, 2);
  if (folds.empty() || search.modelled.empty()) return;

  const std::vector<std::size_t> places = baseline_places(search);
  const Bins bins = items_at(search.bins, places);
  BoostingOptions additive = quick_booster(search.data.rows(), search.options.seed);
  additive.max_leaf_nodes = 2;
  additive.learning_rate = 0.5;
  additive.n_estimators = 80;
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

  search.baseline_loss = loss;
  for (std::size_t k = 0; k < std::min<std::size_t>(baselines.back().columns, 8); ++k) {
    search.baseline_score = std::max(search.baseline_score, search.scorer.score(baselines.back().column(k))[0]);
  }
}

std::vector<Feature> select_for_trees(Search& search, const Candidates& candidates) {
  const auto wanted = static_cast<std::size_t>(search.options.max_features);
  std::vector<Listed> shortlist = make_shortlist(search, candidates, std::max<std::size_t>(shortlist_size, 3 * wanted));
  std::vector<Fold> folds = inner_folds(search, 5);
  if (shortlist.empty() || folds.empty()) return {};
  // The last folds, which with times are the ones that train on most.
  const std::size_t used =
      std::clamp<std::size_t>(contest_rows / search.data.rows(), 1, std::min<std::size_t>(3, folds.size()));
  folds.erase(folds.begin(), folds.end() - used);
  const std::vector<std::size_t> everyone = all_positions(shortlist.size());
  const Contest contest(search, std::move(shortlist), std::move(folds));

  search.progress("choosing features", 0.7);
  Contest::Result best = contest.run(everyone);
  for (const std::size_t count : {2 * wanted, wanted}) {
    if (best.uses.size() <= count || search.deadline.passed(time_for_selection)) continue;
    best = contest.run(best_by(count > 4 ? &Contest::Use::votes : &Contest::Use::gain, best.uses, count));
  }
  best = fewest_needed(search, contest, std::move(best));

  std::vector<Feature> features;
  for (const std::size_t member : best_by(&Contest::Use::gain, best.uses, wanted)) {
    const Candidate& candidate = contest.candidate(member);
    features.push_back({"", candidate.formula, std::string(candidate.family), best.uses[features.size()].gain});
  }
  return features;
}

}  // namespace winze
