#include "winze/discover/shortlist.h"

#include <algorithm>
#include <map>

#include "winze/base/sort.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/statistics.h"
#include "winze/kernels/dense.h"

namespace winze {
namespace {

constexpr std::size_t compared_rows = 1'024;
constexpr double same_order = 0.985;  // as a rank correlation

// How many candidates a family offers for each one that the smallest offers.
double share_of(std::string_view family) {
  if (family == "pairs") return 6;
  if (family == "groups") return 3;
  if (family == "deep") return 2;
  if (family == "components") return 0.5;
  return family == "residuals" || family == "crosses" || family == "directions" ? 2 : 1;
}

// Families and baselines take turns, each with its best.
Candidates in_turns(const Search& search, const Candidates& candidates, std::size_t count) {
  std::map<std::string_view, Candidates> by_family;
  // A formula that sums up the columns' own effects takes a tree's first splits and leaves it a harder rest. It must
  // earn its place, by explaining what the strongest baseline missed or by beating that baseline alone.
  constexpr double clear_gain = 25;
  constexpr double least_gain = 3;
  const std::size_t strongest = search.scorer.baselines() - 1;
  double best_column = 0;
  for (const Candidate& column : search.columns) best_column = std::max(best_column, column.scores[0]);
  for (const Candidate& candidate : candidates) {
    const bool sums_up = candidate.scores[0] > best_column || candidate.family == "directions";
    if (sums_up && candidate.gain(strongest) < clear_gain) continue;
    by_family[candidate.family].push_back(candidate);
  }
  std::multimap<double, Candidate> by_turn;
  Candidates champions;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(champions),
               [&](const Candidate& candidate) { return candidate.scores[0] > search.baseline_score; });
  for (Candidate& champion : best_of(champions, 0, 8)) by_turn.emplace(0, std::move(champion));
  for (const auto& [family, members] : by_family) {
    for (std::size_t baseline = search.scorer.informed(); baseline <= strongest; ++baseline) {
      double turn = 0;
      for (Candidate& candidate : best_of(members, baseline, count)) {
        if (candidate.gain(baseline) > least_gain) by_turn.emplace(turn += 1 / share_of(family), std::move(candidate));
      }
    }
  }
  Candidates ordered;
  for (auto& entry : by_turn) {
    const auto same = [&](const Candidate& other) {
      return other.scores == entry.second.scores && other.formula == entry.second.formula;
    };
    if (ordered.size() < count && std::none_of(ordered.begin(), ordered.end(), same))
      ordered.push_back(std::move(entry.second));
  }
  return ordered;
}

// Many libraries hold features as 32-bit floats, in which a ratio such as that of two timestamps is the same for all.
bool is_lost_in_floats(const Binning& binning) {
  std::vector<float> edges(binning.edges.begin(), binning.edges.end());
  return 2 * static_cast<std::size_t>(std::unique(edges.begin(), edges.end()) - edges.begin()) < edges.size();
}

// Bin numbers stand for ranks. Centred and of unit length, their dot product is a rank correlation.
std::vector<float> rank_profile(const BinnedColumn& bins) {
  std::vector<float> profile(bins.narrow(), bins.narrow() + std::min(bins.size(), compared_rows));
  const std::vector<float> ones(profile.size(), 1);
  axpy(static_cast<float>(-dot(profile, ones) / static_cast<double>(profile.size())), ones, profile);
  const auto length = static_cast<float>(std::sqrt(dot(profile, profile)));
  for (float& value : profile) value = length > 0 ? value / length : 0;
  return profile;
}

}  // namespace

BinnedColumn bin_formula(const Formula& formula, const Dataset& data) {
  return bin_shuffled(Column(ColumnSpec{}, evaluate(formula, data.table)), 20 * search_bins, search_bins);
}

std::vector<Listed> without_repeats(const Search& search, Candidates offered, const Bins& known) {
  std::vector<std::optional<BinnedColumn>> bins(offered.size());
  std::vector<std::vector<float>> profiles(offered.size());
  std::vector<double> merits(offered.size());
  search.context.for_each(offered.size(), [&](std::size_t i) {
    offered[i].formula = fit_statistics(offered[i].formula, search.data);
    const BinnedColumn& binned = bins[i].emplace(bin_formula(offered[i].formula, search.data));
    profiles[i] = rank_profile(binned);
    merits[i] = offered[i].merit() * (is_lost_in_floats(binned.binning()) ? 0.5 : 1);
  });

  const auto repeats_a_column = [&](std::size_t i) {
    const std::vector<std::size_t> columns = columns_of(offered[i].formula);
    return std::any_of(columns.begin(), columns.end(), [&](std::size_t column) {
      return !search.data.table[column].is_category() &&
             std::abs(dot(profiles[i], rank_profile(search.bins[search.place_of(column)]))) > 0.999;
    });
  };
  Rows by_merit = all_rows(offered.size());
  sort_highest_first(by_merit, [&](Row i) { return merits[i]; });
  std::vector<std::vector<float>> taken;
  for (const BinnedColumn& column : known) taken.push_back(rank_profile(column));
  Rows kept;
  for (const Row i : by_merit) {
    const auto alike = [&](const std::vector<float>& other) { return std::abs(dot(profiles[i], other)) > same_order; };
    if (std::any_of(taken.begin(), taken.end(), alike) || repeats_a_column(i)) continue;
    taken.push_back(std::move(profiles[i]));
    kept.push_back(i);
  }
  std::sort(kept.begin(), kept.end());
  std::vector<Listed> shortlist;
  for (const Row i : kept) {
    if (const auto& binned = bins[i]) shortlist.push_back({std::move(offered[i]), *binned});
  }
  return shortlist;
}

std::vector<Listed> make_shortlist(const Search& search, const Candidates& candidates, std::size_t count,
                                   const Bins& known) {
  std::vector<Listed> shortlist = without_repeats(search, in_turns(search, candidates, 3 * count / 2), known);
  if (shortlist.size() > count) shortlist.erase(shortlist.begin() + count, shortlist.end());
  return shortlist;
}

}  // namespace winze
