#include "winze/discover/categories.h"

#include <algorithm>
#include <set>

#include "winze/base/sort.h"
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
constexpr std::size_t fellows_for_target = 50;  // with fewer, a row's own target shows through its key's mean
constexpr std::size_t fellows_for_groups = 5;
constexpr std::size_t scored_rows = 8'192;

struct Key {
  std::vector<Formula> parts;
  Scores parents = {};
  Grouping grouping = {};
  std::size_t typical_size = 0;
  Candidates candidates = {};

  std::size_t levels() const { return grouping.sizes.size(); }
  // The most that its target means gain against the first baseline that knows the columns.
  double promise(const Scorer& scorer) const {
    double best = 0;
    for (const Candidate& candidate : candidates) best = std::max(best, candidate.gain(scorer.informed()));
    return best;
  }
};

// A target mean for regression and two classes, and one for each of the commonest classes otherwise.
std::vector<std::string> target_labels(const Dataset& data) {
  constexpr std::size_t most_labels = 3;
  if (data.target.scores() == 1) return {""};
  std::vector<std::pair<std::ptrdiff_t, std::string>> by_size;
  for (const std::string& label : data.target.classes) by_size.emplace_back(0, label);
  for (const double y : data.y) --by_size[static_cast<std::size_t>(y)].first;
  std::sort(by_size.begin(), by_size.end());
  std::erase_if(by_size, [](const auto& entry) { return entry.second.empty(); });  // a formula cannot name it
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < std::min(most_labels, by_size.size()); ++i) labels.push_back(by_size[i].second);
  return labels;
}

class KeySearch {
 public:
  explicit KeySearch(Search& search) : search_(search), data_(search.data) {
    for (const std::string& label : target_labels(data_)) targets_.emplace_back(label, target_values(data_, label));
  }

  // Groups the rows by each key, and scores its count and target means.
  void open(std::vector<Key>& keys) {
    search_.context.for_each(keys.size(), [&](std::size_t i) {
      if (search_.out_of_time()) return;
      Key& key = keys[i];
      key.grouping = group_rows(key.parts, data_.table);
      key.typical_size = key.grouping.typical_size();
      const bool crossed = key.parts.size() > 1;
      if (search_.options.wants(crossed ? "crosses" : "counts") && key.levels() > 2)
        add_count(key, crossed ? "crosses" : "counts");
      if (search_.options.wants(crossed ? "crosses" : "target_means") && key.levels() > 2 &&
          key.typical_size >= fellows_for_target) {
        add_target_means(key, crossed ? "crosses" : "target_means");
      }
    });
  }

  // Scores each subject's mean and deviation within the key's groups, and its place in them.
  void add_group_statistics(Key& key, std::span<const Parent> subjects) const {
    for (const Parent& parent : subjects) {
      const Formula& subject = parent.candidate.formula;
      const auto in_key = [&](const Formula& part) { return columns_of(part) == columns_of(subject); };
      if (search_.out_of_time() || std::any_of(key.parts.begin(), key.parts.end(), in_key)) continue;
      const std::vector<double> values = evaluate(subject, data_.table);
      const Scores parents = greater_of(key.parents, parent.candidate.scores);
      const Formula mean = statistic_formula(Statistic::mean, key.parts, subject);
      const std::vector<double> means = summarise(Statistic::mean, key.grouping, values, data_).by_row(key.grouping);
      // With few levels, a value for each tells a tree nothing that the key does not.
      if (key.levels() >= 10) {
        add(key, mean, "groups", means, {});
        add(key, statistic_formula(Statistic::deviation, key.parts, subject), "groups",
            summarise(Statistic::deviation, key.grouping, values, data_).by_row(key.grouping), {});
      }
      if (parent.summary.distinct <= 2) continue;
      const bool positive = parent.summary.least > 0;
      std::vector<double> relative(values.size());
      for (std::size_t row = 0; row < values.size(); ++row)
        relative[row] = positive ? values[row] / means[row] : values[row] - means[row];
      add(key, positive ? subject / mean : subject - mean, "groups", std::move(relative), parents);
    }
  }

 private:
  void add(Key& key, Formula formula, std::string_view family, std::vector<double> values,
           const Scores& parents) const {
    const double share = std::min(1.0, static_cast<double>(scored_rows) / static_cast<double>(values.size()));
    if (family == "groups") values.resize(std::min(values.size(), scored_rows));
    Scores scores = search_.scorer.score(std::move(values));
    for (double& score : scores) score /= family == "groups" ? share : 1;
    key.candidates.push_back({std::move(formula), family, scores, parents});
  }

  void add_count(Key& key, std::string_view family) const {
    const GroupValues counts = summarise(Statistic::count, key.grouping, {}, data_);
    if (counts.stored() > 1)
      add(key, statistic_formula(Statistic::count, key.parts), family, counts.by_row(key.grouping), {});
  }

  void add_target_means(Key& key, std::string_view family) const {
    for (const auto& [label, target] : targets_) {
      const GroupValues means = summarise(Statistic::target_mean, key.grouping, target, data_);
      if (means.stored() < 2) continue;
      add(key, statistic_formula(Statistic::target_mean, key.parts, {}, label), family, means.by_row(key.grouping),
          key.parts.size() > 1 ? key.parents : Scores{});
      // Each stored mean is a parameter fitted to these very rows.
      for (double& score : key.candidates.back().scores) score -= static_cast<double>(means.stored());
    }
  }

  Search& search_;
  const Dataset& data_;
  std::vector<std::pair<std::string, std::vector<double>>> targets_;
};

std::vector<Key> single_keys(const Search& search, const Candidates& dates) {
  std::vector<std::size_t> columns = search.usable;
  std::erase_if(columns, [&](std::size_t j) {
    const Summary& summary = search.summaries[j];
    return summary.distinct < 2 || static_cast<double>(summary.distinct) > 0.995 * static_cast<double>(summary.known);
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
    if (key.promise(scorer) > 10) order.push_back(&key);
  }
  sort_highest_first(order, [&](const Key* key) { return key->promise(scorer); });
  order.resize(std::min(count, order.size()));
  return order;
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
  std::erase_if(columns, [&](std::size_t j) { return search.summaries[j].distinct <= 50; });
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

// The important columns, and the formulas that say most about the target: their mean over a row's fellows is less
// noisy than the row's own value.
std::vector<Parent> subjects_of(const Search& search, const Candidates& formulas) {
  std::vector<std::size_t> columns = search.numeric;
  std::erase_if(columns, [&](std::size_t j) { return search.data.table[j].type() == ColumnType::date; });
  std::vector<Parent> subjects = column_parents(search, search.most_important(columns, most_subjects));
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

  std::vector<Key> crosses;
  std::vector<Key> triples;
  std::vector<Key> grids;
  if (search.options.wants("crosses")) {
    std::vector<const Key*> small;
    for (const Key& key : singles) {
      if (small.size() < most_crossed_keys && key.levels() <= 100 && key.typical_size >= fellows_for_target)
        small.push_back(&key);
    }
    for (std::size_t i = 0; i < small.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) crosses.push_back(crossed(*small[j], *small[i]));
    }
    finder.open(crosses);
    for (const Key* cross : most_promising(crosses, 2, search.scorer)) {
      for (const Key* third : small) {
        if (std::find(cross->parts.begin(), cross->parts.end(), third->parts[0]) != cross->parts.end()) continue;
        triples.push_back(crossed(*cross, *third));
        for (const Candidate& candidate : cross->candidates)
          triples.back().parents = greater_of(triples.back().parents, candidate.scores);
      }
    }
    finder.open(triples);
    grids = open_grids(search, finder);
  }

  if (search.options.wants("groups")) {
    std::vector<Key*> group_keys;
    for (Key& key : singles) {
      if (group_keys.size() < most_group_keys && key.typical_size >= fellows_for_groups) group_keys.push_back(&key);
    }
    for (Key* key : most_promising(crosses, 2, search.scorer)) group_keys.push_back(key);
    for (Key& key : grids) {
      if (key.typical_size < 500) group_keys.push_back(&key);
    }
    const std::vector<Parent> subjects = subjects_of(search, formulas);
    search.context.for_each(group_keys.size(), [&](std::size_t i) {
      if (group_keys[i]->typical_size >= fellows_for_groups) finder.add_group_statistics(*group_keys[i], subjects);
    });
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
