#include "winze/discover/for_trees.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/discover/baselines.h"
#include "winze/discover/contest.h"
#include "winze/discover/families.h"

namespace winze {
namespace {

constexpr std::size_t shortlist_size = 240;
constexpr std::size_t most_champion_columns = 4;
// Features that leave less than this of the baseline's loss have changed what is left to explain.
constexpr double left_for_further_round = 0.7;
constexpr int most_further_rounds = 2;
constexpr std::size_t rows_for_further_round = 1'000;  // on fewer, chance alone gives such a gain

Standings narrowed(const Search& search, const Contest& contest, Standings standings, std::size_t count) {
  if (standings.uses.size() <= count || search.deadline.passed(time_for_selection)) return standings;
  return contest.run(standings.leaders(count));
}

// The formula that says most about the target, if it has only a few columns and alone beats the baseline model.
std::optional<std::size_t> champion_of(const Search& search, const Contest& contest, const Standings& standings) {
  constexpr double share_per_column = 0.98;  // more than a score owes to where its bins happen to part
  std::vector<std::size_t> members = standings.leaders(standings.uses.size());
  std::erase_if(members, [&](std::size_t member) { return uses(contest[member].candidate.formula, Op::lookup); });
  sort_highest_first(members, [&](std::size_t member) {
    const Candidate& candidate = contest[member].candidate;
    const auto columns = static_cast<double>(std::min(columns_of(candidate.formula).size(), most_champion_columns));
    return candidate.scores[0] * simplicity(candidate.formula) * std::pow(share_per_column, columns);
  });
  if (members.empty()) return {};
  const Candidate& best = contest[members[0]].candidate;
  const bool wins = columns_of(best.formula).size() <= most_champion_columns && best.scores[0] > search.baseline_score;
  return wins ? std::optional(members[0]) : std::nullopt;
}

bool three_hold_nearly_all(const Standings& standings) {
  std::array<double, 2> three_and_rest{};
  for (std::size_t i = 0; i < standings.uses.size(); ++i) three_and_rest[i < 3 ? 0 : 1] += standings.uses[i].gain;
  return three_and_rest[0] > 9 * three_and_rest[1];
}

// Where a few formulas tell the story, the others were picked for fitting these rows by chance, so each feature pays a
// price, as in Akaike's criterion. Trials are noisy: the fewest win that keep nearly all of the gain. The champion
// always takes part, since longer formulas that only approach it share its gain in a booster, and would hide it.
Standings fewest_needed(const Search& search, const Contest& contest, Standings all,
                        std::optional<std::size_t> champion) {
  constexpr double chi_square_per_feature = 2;
  const double share_kept = champion ? 0.85 : 0.95;
  const double price = chi_square_per_feature * loss_per_chi_square(search.data.target, all.loss, search.data.rows());
  const double baseline = contest.baseline_loss();
  const auto gain = [&](const Standings& trial) {
    return baseline - trial.loss - price * static_cast<double>(trial.uses.size());
  };
  std::vector<Standings> trials{std::move(all)};
  double best = gain(trials[0]);
  for (const std::size_t count : {16, 8, 4, 2, 1}) {
    if (count >= trials.back().uses.size() || search.deadline.passed(time_for_selection)) continue;
    std::vector<std::size_t> members = trials.back().leaders(count);
    if (champion && std::find(members.begin(), members.end(), *champion) == members.end()) members.back() = *champion;
    Standings trial = contest.run(members);
    if (trial.uses.empty()) break;
    best = std::max(best, gain(trials.emplace_back(std::move(trial))));
  }
  const double enough = std::min(best, share_kept * best);
  return *std::find_if(trials.rbegin(), trials.rend(), [&](const Standings& trial) { return !(gain(trial) < enough); });
}

// Searches again for what the leaders leave unexplained, and lets the best of that compete with them.
Standings further_round(Search& search, Contest& contest, const Standings& first, std::size_t wanted) {
  std::vector<std::size_t> members = first.leaders(wanted);
  Bins leaders;
  for (const std::size_t member : members) leaders.push_back(contest[member].bins);
  use_baseline_with(search, leaders);
  search.restart_progress(0.8);
  const Candidates found = pairs_and_deeper(search);
  for (const std::size_t member : contest.enter(make_shortlist(search, found, 2 * wanted, leaders)))
    members.push_back(member);
  return narrowed(search, contest, contest.run(members), 3 * wanted / 2);
}

}  // namespace

std::vector<Feature> select_for_trees(Search& search, const Candidates& candidates) {
  const auto wanted = static_cast<std::size_t>(search.options.max_features);
  std::vector<Listed> shortlist = make_shortlist(search, candidates, std::max(shortlist_size, 3 * wanted));
  if (shortlist.empty() || !can_split(search.data)) return {};

  search.progress("choosing features", 0.7);
  Contest contest(search);
  Standings best = narrowed(search, contest, contest.run(contest.enter(std::move(shortlist))), 2 * wanted);
  const std::optional<std::size_t> champion = champion_of(search, contest, best);

  const bool may_go_on = !champion && search.data.rows() >= rows_for_further_round;
  for (int round = 0; round < most_further_rounds && may_go_on; ++round) {
    if (!(best.loss < left_for_further_round * contest.baseline_loss()) || search.out_of_time()) break;
    best = further_round(search, contest, best, wanted);
  }
  best = narrowed(search, contest, std::move(best), wanted);
  if (champion || three_hold_nearly_all(best)) best = fewest_needed(search, contest, std::move(best), champion);

  std::vector<Feature> features;
  for (const MemberUse& use : std::span(best.uses).first(std::min(wanted, best.uses.size()))) {
    const Candidate& candidate = contest[use.member].candidate;
    features.push_back({"", candidate.formula, std::string(candidate.family), use.gain});
  }
  return features;
}

}  // namespace winze
