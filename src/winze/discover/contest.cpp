#include "winze/discover/contest.h"

#include <algorithm>
#include <numeric>

#include "winze/base/sort.h"
#include "winze/discover/baselines.h"
#include "winze/formula/statistics.h"

namespace winze {
namespace {

constexpr double columns_per_tree = 40;

// The last of five, which with times are the ones that train on most. A smaller table gets more, for the same work.
std::vector<Fold> contest_folds(const Search& search) {
  constexpr std::size_t rows_of_work = 25'000;
  std::vector<Fold> folds = inner_folds(search, 5);
  const std::size_t most = std::min<std::size_t>(3, folds.size());
  folds.erase(folds.begin(), folds.end() - std::clamp<std::size_t>(rows_of_work / search.data.rows(), 1, most));
  return folds;
}

}  // namespace

std::vector<std::size_t> Standings::leaders(std::size_t count) const {
  std::vector<MemberUse> order = uses;
  if (count > 4) sort_highest_first(order, [](const MemberUse& use) { return use.votes; });
  std::vector<std::size_t> members(std::min(count, order.size()));
  for (std::size_t i = 0; i < members.size(); ++i) members[i] = order[i].member;
  return members;
}

Contest::Contest(const Search& search)
    : search_(search),
      columns_(baseline_bins(search)),
      folds_(contest_folds(search)),
      members_by_fold_(folds_.size()) {}

// A fold's test rows must meet a statistic as new rows would, so it is fitted again without them.
std::vector<std::size_t> Contest::enter(std::vector<Listed> entrants) {
  const std::size_t first = members_.size();
  for (std::size_t k = 0; k < folds_.size(); ++k) {
    const Dataset train = search_.data.take(folds_[k].train);
    Bins& bins = members_by_fold_[k];
    for (const Listed& entrant : entrants) bins.push_back(entrant.bins);
    search_.context.for_each(entrants.size(), [&](std::size_t i) {
      const Formula& formula = entrants[i].candidate.formula;
      if (uses(formula, Op::lookup)) bins[first + i] = bin_formula(fit_statistics(formula, train), search_.data);
    });
  }
  std::move(entrants.begin(), entrants.end(), std::back_inserter(members_));
  std::vector<std::size_t> numbers(entrants.size());
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

Standings Contest::run(std::span<const std::size_t> members) const {
  std::vector<BoostedFit> fits(folds_.size());
  search_.context.for_each(folds_.size(), [&](std::size_t k) {
    Bins bins = columns_;
    for (const std::size_t member : members) bins.push_back(members_by_fold_[k][member]);
    BoostingOptions options = quick_booster(search_.data.rows(), search_.options.seed + k + members.size());
    options.colsample_bytree = std::clamp(columns_per_tree / static_cast<double>(bins.size()), 0.1, 1.0);
    fits[k] = boost(std::move(bins), search_.data, folds_[k], options, search_.context);
  });
  Standings standings;
  for (const std::size_t member : members) standings.uses.push_back({member});
  for (const BoostedFit& fit : fits) {
    standings.loss += fit.test_loss / static_cast<double>(fits.size());
    for (const Tree& tree : fit.trees) {
      double total = 0;
      for (const Node& node : tree.nodes) total += node.gain;
      for (const Node& node : tree.nodes) {
        if (node.column < std::ssize(columns_)) continue;
        MemberUse& use = standings.uses[node.column - columns_.size()];
        use.gain += node.gain;
        use.votes += node.gain / total;
      }
    }
  }
  std::erase_if(standings.uses, [](const MemberUse& use) { return !(use.gain > 0); });
  sort_highest_first(standings.uses, [](const MemberUse& use) { return use.gain; });
  return standings;
}

double Contest::baseline_loss() const {
  double mean = 0;
  for (const Fold& fold : folds_) {
    double loss = 0;
    double weight = 0;
    for (const Row row : fold.test) {
      loss += search_.data.weight(row) * search_.baseline_losses[row];
      weight += search_.data.weight(row);
    }
    mean += loss / weight / static_cast<double>(folds_.size());
  }
  return mean;
}

}  // namespace winze
