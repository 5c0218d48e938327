#include "winze/discover/categories.h"

#include <algorithm>
#include <set>

#include "winze/base/sort.h"
#include "winze/discover/key_search.h"
#include "winze/discover/pairs.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/rounding.h"
#include "winze/formula/statistics.h"

namespace winze {
namespace {

constexpr std::size_t most_keys = 64;
constexpr std::size_t most_crossed_keys = 10;
constexpr std::size_t most_group_keys = 12;
constexpr std::size_t most_subjects = 8;
constexpr std::size_t most_grid_columns = 6;
constexpr std::size_t group_size_for_statistics = 5;
constexpr double most_distinct_share = 0.995;  // of a key's values; above it, next to none repeats
constexpr double least_promise = 10;           // as a score; chance gives less
constexpr std::size_t most_crossed_levels = 100;
constexpr std::size_t fewest_grid_values = 50;  // a column with fewer is a key as it is
constexpr std::size_t largest_grid_cell = 500;  // the mean over a larger one is too coarse to add anything

std::vector<Key> single_keys(const Search& search, const Candidates& dates) {
  std::vector<std::size_t> columns = search.usable;
  std::erase_if(columns, [&](std::size_t j) {
    const Summary& summary = search.summaries[j];
    return summary.distinct < 2 ||
           static_cast<double>(summary.distinct) > most_distinct_share * static_cast<double>(summary.known);
  });
  std::vector<Key> keys;
  for (const std::size_t column : search.most_important(columns, most_keys))
    keys.push_back({{column_formula(column)}, search.columns[column].scores});
  // Parts of dates come among the first, which are the ones that get crossed.
  for (std::size_t i = 0; i < dates.size(); ++i) {
    if (dates[i].formula.op == Op::day_of_year || dates[i].formula.op == Op::day) continue;
    keys.insert(keys.begin() + std::min(2 * i, keys.size()), {{dates[i].formula}, dates[i].scores});
  }
  return keys;
}

Key crossed(const Key& a, const Key& b) {
  Key both{a.parts, greater_of(a.parents, b.parents)};
  both.parts.insert(both.parts.end(), b.parts.begin(), b.parts.end());
  return both;
}

// The keys with the most promise, best first.
std::vector<Key*> most_promising(std::vector<Key>& keys, std::size_t count, const Scorer& scorer) {
  std::vector<Key*> order;
  for (Key& key : keys) {
    if (key.promise(scorer) > least_promise) order.push_back(&key);
  }
  sort_highest_first(order, [&](const Key* key) { return key->promise(scorer); });
  order.resize(std::min(count, order.size()));
  return order;
}

// The important keys with few levels.
std::vector<const Key*> crossable(const std::vector<Key>& singles) {
  std::vector<const Key*> keys;
  for (const Key& key : singles) {
    if (key.levels() <= most_crossed_levels && key.typical_size >= group_size_for_target) keys.push_back(&key);
  }
  keys.resize(std::min(keys.size(), most_crossed_keys));
  return keys;
}

std::vector<Key> open_crosses(std::span<const Key* const> keys, KeySearch& finder) {
  std::vector<Key> crosses;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) crosses.push_back(crossed(*keys[j], *keys[i]));
  }
  finder.open(crosses);
  return crosses;
}

std::vector<Key> open_triples(std::span<Key* const> crosses, std::span<const Key* const> thirds, KeySearch& finder) {
  std::vector<Key> triples;
  for (const Key* cross : crosses) {
    for (const Key* third : thirds) {
      if (std::find(cross->parts.begin(), cross->parts.end(), third->parts[0]) != cross->parts.end()) continue;
      Key& triple = triples.emplace_back(crossed(*cross, *third));
      for (const Candidate& candidate : cross->candidates)
        triple.parents = greater_of(triple.parents, candidate.scores);
    }
  }
  finder.open(triples);
  return triples;
}

// Cells over two columns that act together, as latitude and longitude do.
Key grid_key(const Search& search, const std::vector<std::size_t>& columns, double cells_per_deviation) {
  Key key;
  for (const std::size_t column : columns) {
    const double step = round_down(1.5 * search.summaries[column].deviation / cells_per_deviation);
    key.parts.push_back(
        apply(Op::floor, step == 1 ? column_formula(column) : column_formula(column) / constant_formula(step)));
    key.parents = greater_of(key.parents, search.columns[column].scores);
  }
  return key;
}

// Coarse grids over the pairs of important columns, then finer ones over the best two pairs, which alone are kept.
std::vector<Key> open_grids(const Search& search, KeySearch& finder) {
  std::vector<std::size_t> columns = search.numeric;
  std::erase_if(columns, [&](std::size_t j) { return search.summaries[j].distinct <= fewest_grid_values; });
  columns = search.most_important(columns, most_grid_columns);
  std::vector<Key> coarse;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (const double cells_per_deviation : {2.0, 6.0})
        coarse.push_back(grid_key(search, {columns[j], columns[i]}, cells_per_deviation));
    }
  }
  finder.open(coarse);
  std::set<std::vector<std::size_t>> seen;
  std::vector<Key> grids;
  for (const Key* key : most_promising(coarse, 3, search.scorer)) {
    const std::vector<std::size_t> pair = columns_of(key->parts[0] + key->parts[1]);
    if (seen.size() == 2 || !seen.insert(pair).second) continue;
    for (const double cells_per_deviation : {2.0, 6.0, 15.0, 35.0, 80.0})
      grids.push_back(grid_key(search, pair, cells_per_deviation));
  }
  finder.open(grids);
  return grids;
}

std::vector<Key*> keys_for_statistics(std::vector<Key>& singles, std::span<Key* const> crosses,
                                      std::vector<Key>& grids) {
  const auto large_enough = [](const Key& key) { return key.typical_size >= group_size_for_statistics; };
  std::vector<Key*> keys;
  for (Key& key : singles) {
    if (keys.size() < most_group_keys && large_enough(key)) keys.push_back(&key);
  }
  for (Key* key : crosses) {
    if (large_enough(*key)) keys.push_back(key);
  }
  for (Key& key : grids) {
    if (large_enough(key) && key.typical_size < largest_grid_cell) keys.push_back(&key);
  }
  return keys;
}

// The important columns, and the formulas that say most about the target: their mean over a row's group is less
// noisy than the row's own value.
std::vector<Parent> subjects_of(const Search& search, const Candidates& formulas) {
  std::vector<Parent> subjects = column_parents(search, search.important_numbers(most_subjects));
  for (const std::string_view family : {"pairs", "directions"}) {
    Candidates members = formulas;
    std::erase_if(members, [&](const Candidate& candidate) {
      return candidate.family != family || columns_of(candidate.formula).size() > 4;
    });
    for (Candidate& best : best_of(members, 0, 2)) subjects.push_back(formula_parent(search, std::move(best)));
  }
  return subjects;
}

// A rank within groups is costly to fit, so it is tried only where the distance from the group's mean did well.
Candidates rank_candidates(Search& search, const Candidates& found) {
  Candidates relative = found;
  std::erase_if(relative, [](const Candidate& c) { return c.family != "groups" || c.formula.op == Op::lookup; });
  Candidates ranks;
  for (const Candidate& candidate : best_of(relative, search.scorer.informed(), 4)) {
    std::vector<Formula> keys = candidate.formula.operands[1].operands;
    keys.pop_back();
    const Formula rank = statistic_formula(Statistic::rank, keys, candidate.formula.operands[0]);
    ranks.push_back({fit_statistics(rank, search.data), "groups", {}, candidate.parents});
  }
  search.score(ranks);
  return ranks;
}

}  // namespace

Candidates date_candidates(Search& search) {
  Candidates parts;
  for (const std::size_t column : search.most_important(search.numeric, search.numeric.size())) {
    if (search.data.table[column].type() != ColumnType::date) continue;
    for (const Op op : {Op::weekday, Op::hour, Op::month, Op::year, Op::day, Op::day_of_year}) {
      Formula part = apply(op, column_formula(column));
      if (summarise(evaluate(part, search.data.table), {}).distinct > 1) parts.push_back({std::move(part), "dates"});
    }
  }
  search.score(parts);
  return parts;
}

Candidates category_candidates(Search& search, const Candidates& dates, const Candidates& formulas) {
  KeySearch finder(search);
  std::vector<Key> singles = single_keys(search, dates);
  finder.open(singles);

  const bool crossing = search.options.wants("crosses");
  const std::vector<const Key*> small = crossing ? crossable(singles) : std::vector<const Key*>{};
  std::vector<Key> crosses = open_crosses(small, finder);
  const std::vector<Key*> best_crosses = most_promising(crosses, 2, search.scorer);
  std::vector<Key> triples = open_triples(best_crosses, small, finder);
  std::vector<Key> grids = crossing ? open_grids(search, finder) : std::vector<Key>{};

  if (search.options.wants("groups")) {
    const std::vector<Key*> keys = keys_for_statistics(singles, best_crosses, grids);
    const std::vector<Parent> subjects = subjects_of(search, formulas);
    search.context.for_each(keys.size(), [&](std::size_t i) { finder.add_group_statistics(*keys[i], subjects); });
  }

  Candidates found;
  for (std::vector<Key>* keys : {&singles, &crosses, &triples, &grids}) {
    for (Key& key : *keys) append(found, std::move(key.candidates));
  }
  search.candidates += found.size();
  append(found, rank_candidates(search, found));
  return found;
}

}  // namespace winze
