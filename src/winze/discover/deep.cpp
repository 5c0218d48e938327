#include "winze/discover/deep.h"

#include <algorithm>
#include <set>

#include "winze/discover/pairs.h"
#include "winze/discover/templates.h"

namespace winze {
namespace {

using ColumnSet = std::vector<std::size_t>;

constexpr std::size_t template_rows = 1'024;
constexpr double least_leader_gain = 20;  // about the best that chance gives among thousands of formulas

Candidates pair_with_columns(Search& search, const Candidates& anchors, std::size_t count, std::string_view family) {
  std::vector<Parent> parents;
  for (const Candidate& anchor : anchors) parents.push_back(formula_parent(search, anchor));
  std::erase_if(parents, [](const Parent& parent) { return parent.summary.deviation == 0; });
  const std::size_t anchor_count = parents.size();
  for (Parent& parent : column_parents(search, search.most_important(search.numeric, 2'000)))
    parents.push_back(std::move(parent));
  Candidates grown = screen_pairs(search, parents, anchor_count, count, family);
  search.score(grown);
  return grown;
}

// The best few against each baseline, no two on the same columns.
Candidates leaders(const Search& search, const Candidates& candidates, std::size_t count, std::size_t fewest_columns,
                   std::size_t most_columns) {
  Candidates chosen;
  std::set<ColumnSet> seen;
  for (std::size_t baseline = 0; baseline < search.scorer.baselines(); ++baseline) {
    std::size_t taken = 0;
    for (Candidate& candidate : best_of(candidates, baseline, 8 * count)) {
      const ColumnSet columns = columns_of(candidate.formula);
      const bool fits = columns.size() >= fewest_columns && columns.size() <= most_columns &&
                        candidate.gain(baseline) > least_leader_gain;
      if (taken < count && fits && seen.insert(columns).second) {
        chosen.push_back(std::move(candidate));
        ++taken;
      }
    }
  }
  return chosen;
}

// The best scores of any column or shallow formula within `columns`.
Scores best_part(const Search& search, const ColumnSet& columns, const Candidates& shallow) {
  Scores best = {};
  for (const std::size_t column : columns) best = greater_of(best, search.columns[column].scores);
  for (const Candidate& candidate : shallow) {
    const ColumnSet used = columns_of(candidate.formula);
    if (used.size() < columns.size() && std::includes(columns.begin(), columns.end(), used.begin(), used.end())) {
      best = greater_of(best, candidate.scores);
    }
  }
  return best;
}

Candidates best_templates(Search& search, const ColumnSet& columns, const std::vector<Template>& templates) {
  std::vector<Formula> operands;
  for (const std::size_t column : columns) operands.push_back(column_formula(column));
  Candidates tried;
  for (const Template& form : templates) {
    for (Formula& formula : form.applied_to(operands)) {
      if (treats_dates_sensibly(formula, search.data.table)) tried.push_back({std::move(formula), "deep"});
    }
  }
  search.score(tried, template_rows);
  Candidates best;
  for (std::size_t baseline = 0; baseline < search.scorer.baselines(); ++baseline)
    append(best, best_of(tried, baseline, baseline == 0 ? 4 : 2));
  return best;
}

std::vector<ColumnSet> promising_sets(const Search& search, const Candidates& found,
                                      const std::vector<Relation>& relations) {
  constexpr std::size_t tightest = 8;
  std::vector<ColumnSet> sets;
  const auto add = [&](ColumnSet columns) {
    std::sort(columns.begin(), columns.end());
    if (columns.size() >= 3 && std::find(sets.begin(), sets.end(), columns) == sets.end())
      sets.push_back(std::move(columns));
  };
  for (const Relation& relation : relations) {
    if (sets.size() < tightest && relation.fit < 1 - 1e-9) add(relation.columns());
  }
  for (const Candidate& leader : leaders(search, found, 2, 3, 4)) add(columns_of(leader.formula));
  // Two good pairs, and the columns that matter most alone.
  const Candidates pairs = leaders(search, found, 2, 2, 2);
  for (std::size_t i = 1; i < pairs.size(); ++i) add(columns_of(pairs[i - 1].formula + pairs[i].formula));
  add(search.most_important(search.numeric, 3));
  add(search.most_important(search.numeric, 4));
  return sets;
}

// A longer formula must beat its parts by more than chance, and by a few per cent.
bool is_well_ahead(const Candidate& candidate) {
  for (std::size_t baseline = 0; baseline < candidate.scores.size(); ++baseline) {
    if (candidate.gain(baseline) > 15 + 0.03 * candidate.parents[baseline]) return true;
  }
  return false;
}

}  // namespace

Candidates deep_candidates(Search& search, const Candidates& shallow, const std::vector<Relation>& relations) {
  Candidates deep;
  if (!search.options.operators) deep = pair_with_columns(search, leaders(search, shallow, 5, 2, 2), 40, "deep");
  Candidates found = shallow;
  append(found, deep);
  const std::array templates{templates_for(search.options, 3), templates_for(search.options, 4)};
  Candidates finalists;
  for (const ColumnSet& columns : promising_sets(search, found, relations)) {
    if (search.out_of_time()) break;
    const Scores parts = best_part(search, columns, shallow);
    for (Candidate& candidate : best_templates(search, columns, templates.at(columns.size() - 3))) {
      candidate.parents = parts;
      finalists.push_back(std::move(candidate));
    }
  }
  search.score(finalists);
  append(deep, std::move(finalists));
  std::erase_if(deep, [](const Candidate& candidate) { return !is_well_ahead(candidate); });
  return deep;
}

Candidates component_pairs(Search& search, const Candidates& components) {
  Candidates pairs = pair_with_columns(search, components, 8, "components");
  std::erase_if(pairs, [](const Candidate& candidate) { return !is_well_ahead(candidate); });
  return pairs;
}

}  // namespace winze
