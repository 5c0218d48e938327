#include "winze/discover/for_linear.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/discover/forward_selection.h"
#include "winze/discover/linear_design.h"
#include "winze/discover/pairs.h"
#include "winze/discover/shapes.h"
#include "winze/formula/statistics.h"

namespace winze {
namespace {

constexpr std::size_t most_model_columns = 300;
constexpr std::size_t bent_per_round = 20;  // formulas whose hinges and curves are tried
constexpr std::size_t largest_formula = 60;

Dataset model_data(const Search& search) {
  const Table columns = search.data.table.select(search.most_important(search.modelled, most_model_columns));
  return search.data.with_table(without_outliers(columns, all_rows(search.data.rows())));
}

void score_against(Search& search, Matrix scores) {
  search.use_scorer({search.data, std::array{constant_scores(search.data), std::move(scores)}});
}

Candidates fitted(const Search& search, Candidates candidates) {
  search.context.for_each(candidates.size(), [&](std::size_t i) {
    candidates[i].formula = fit_statistics(candidates[i].formula, search.data);
  });
  return candidates;
}

// The best of each family against the linear model, and a few against the constant.
Candidates first_pool(const Search& search, const Candidates& candidates) {
  Candidates statistics;
  Candidates pool;
  for (const Candidate& candidate : candidates)
    (uses(candidate.formula, Op::lookup) ? statistics : pool).push_back(candidate);
  if (pool.size() > 600) {
    Candidates best = best_of(pool, 1, 400);
    append(best, best_of(pool, 0, 200));
    pool = std::move(best);
  }
  for (Candidate& statistic : statistics) statistic.parents = {};  // a linear model cannot use a key as a tree does
  append(pool, fitted(search, best_of(statistics, 1, 60)));
  return pool;
}

// Pairs in which one side is a feature so far.
Candidates offspring(Search& search, const std::vector<Feature>& features, const std::vector<Parent>& partners) {
  std::vector<Parent> parents;
  for (const Feature& feature : features) {
    if (2 * size_of(unguarded(feature.formula)) < largest_formula)
      parents.push_back(formula_parent(search, {unguarded(feature.formula)}));
  }
  std::erase_if(parents, [](const Parent& parent) { return parent.summary.deviation == 0; });
  const std::size_t anchors = parents.size();
  parents.insert(parents.end(), partners.begin(), partners.end());
  Candidates pairs = screen_pairs(search, parents, anchors, 150, "deep");
  // Products matter most to a linear model, and bins against its residual can miss them.
  for (std::size_t i = 0; i < std::min<std::size_t>(anchors, 8) && !search.options.operators; ++i) {
    for (std::size_t j = i + 1; j < std::min(parents.size(), anchors + 12); ++j) {
      Formula product = centred(parents[i]) * centred(parents[j]);
      if (treats_dates_sensibly(product, search.data.table)) pairs.push_back({std::move(product), "deep"});
    }
  }
  return pairs;
}

}  // namespace

void use_linear_baseline(Search& search) {
  search.use_scorer({search.data, std::array{constant_scores(search.data)}});
  for (const std::size_t column : search.modelled) search.importance[column] = search.columns[column].scores[0];
  score_against(search, linear_scores(model_data(search), all_rows(search.data.rows()), search.context));
  for (const std::size_t column : search.modelled) search.importance[column] += search.columns[column].scores[1];
}

std::vector<Feature> select_for_linear(Search& search, const Candidates& candidates) {
  const auto wanted = static_cast<std::size_t>(search.options.max_features);
  const std::vector<std::size_t> columns = search.most_important(search.numeric, 60);
  Candidates standing = first_pool(search, candidates);
  std::vector<Parent> partners = column_parents(search, columns);
  // A category can only be multiplied through its target mean.
  for (const Candidate& candidate : candidates) {
    if (candidate.family != "target_means" || !search.data.table[columns_of(candidate.formula)[0]].is_category())
      continue;
    Parent parent = formula_parent(search, {fit_statistics(candidate.formula, search.data)});
    if (parent.summary.deviation > 0 && candidate.scores[0] > 50)
      partners.insert(partners.begin() + std::min<std::size_t>(4, partners.size()), std::move(parent));
  }
  for (const std::size_t column : search.options.wants("shapes") ? columns : std::vector<std::size_t>{}) {
    if (search.data.table[column].type() == ColumnType::number)
      append(standing, shapes_of(search.columns[column], search));
  }

  ForwardSelection selection(search, model_data(search));
  Candidates recent;
  for (std::size_t round = 0; selection.features.size() < wanted; ++round) {
    if (round > 0 && search.deadline.passed(time_for_selection)) break;
    const std::size_t before = selection.features.size();
    search.progress("choosing features", 0.7 + 0.3 * static_cast<double>(before) / static_cast<double>(wanted));
    if (round > 0 && search.options.wants("deep")) append(recent, offspring(search, selection.features, partners));
    Candidates pool = standing;
    for (Candidate& candidate : recent) {
      if (std::none_of(standing.begin(), standing.end(),
                       [&](const Candidate& other) { return other.formula == candidate.formula; }))
        pool.push_back(std::move(candidate));
    }
    if (search.options.wants("shapes")) {
      Candidates bent = pool;
      std::erase_if(bent, [](const Candidate& candidate) {
        return candidate.family == "shapes" || size_of(candidate.formula) > largest_formula - 4;
      });
      for (Candidate& candidate : bent) candidate.parents = {};
      search.score(bent, first_look_rows);
      for (const Candidate& parent : best_of(bent, 1, bent_per_round)) append(pool, shapes_of(parent, search));
    }
    search.candidates += pool.size() - standing.size();
    recent = selection.take_best(pool, std::min(wanted - before, std::max(3 + round, wanted / 10)));
    if (selection.features.size() == before) break;
    score_against(search, selection.scores());
  }

  std::vector<Feature> features = std::move(selection.features);
  std::stable_sort(features.begin(), features.end(),
                   [](const Feature& a, const Feature& b) { return a.gain > b.gain; });
  return features;
}

}  // namespace winze
