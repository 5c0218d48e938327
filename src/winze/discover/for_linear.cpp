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

// The columns, and the categories that matter: those can only be multiplied through their target means.
std::vector<Parent> partners_of(const Search& search, std::span<const std::size_t> columns,
                                const Candidates& candidates) {
  constexpr double least_score = 50;
  std::vector<Parent> partners = column_parents(search, columns);
  for (const Candidate& candidate : candidates) {
    if (candidate.family != "target_means" || !search.data.table[columns_of(candidate.formula)[0]].is_category())
      continue;
    Parent parent = formula_parent(search, {fit_statistics(candidate.formula, search.data)});
    if (parent.summary.deviation > 0 && candidate.scores[0] > least_score)
      partners.insert(partners.begin() + std::min<std::size_t>(4, partners.size()), std::move(parent));
  }
  return partners;
}

// The hinges and curves of the offers whose bins explain most of the residual.
Candidates best_shapes(const Search& search, const Offers& pool) {
  std::vector<double> worths(pool.size());
  search.context.for_each(pool.size(), [&](std::size_t i) {
    if (const auto& bins = pool[i]->bins)
      worths[i] = search.scorer.score(*bins)[1] * simplicity(pool[i]->candidate.formula);
  });
  Candidates shapes;
  const std::vector<std::size_t> order = highest_first(worths);
  for (std::size_t i = 0; i < std::min(bent_per_round, order.size()) && worths[order[i]] > 0; ++i)
    append(shapes, shapes_of(pool[order[i]]->candidate, search));
  return shapes;
}

// Those of `candidates` that are not in the pool yet.
Candidates unlike(const Offers& pool, Candidates candidates) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return std::any_of(pool.begin(), pool.end(),
                       [&](const auto& offer) { return offer->candidate.formula == candidate.formula; });
  });
  return candidates;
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
  const std::vector<Parent> partners = partners_of(search, columns, candidates);
  Candidates first = first_pool(search, candidates);
  for (const std::size_t column : search.options.wants("shapes") ? columns : std::vector<std::size_t>{}) {
    if (search.data.table[column].type() == ColumnType::number)
      append(first, shapes_of(search.columns[column], search));
  }
  Offers standing;
  add_offers(search, std::move(first), standing);

  ForwardSelection selection(search, model_data(search));
  Offers finalists;
  for (std::size_t round = 0; selection.features.size() < wanted; ++round) {
    if (round > 0 && search.deadline.passed(time_for_selection)) break;
    const std::size_t before = selection.features.size();
    search.progress("choosing features", 0.7 + 0.3 * static_cast<double>(before) / static_cast<double>(wanted));
    Offers pool = standing;
    std::copy_if(finalists.begin(), finalists.end(), std::back_inserter(pool), [&](const auto& offer) {
      return std::find(standing.begin(), standing.end(), offer) == standing.end();
    });
    if (round > 0 && search.options.wants("deep"))
      add_offers(search, unlike(pool, offspring(search, selection.features, partners)), pool);
    if (search.options.wants("shapes")) add_offers(search, unlike(pool, best_shapes(search, pool)), pool);
    search.candidates += pool.size() - standing.size();
    finalists = selection.take_best(pool, std::min(wanted - before, std::max(3 + round, wanted / 10)));
    if (selection.features.size() == before) break;
    score_against(search, selection.scores());
  }

  std::vector<Feature> features = std::move(selection.features);
  sort_highest_first(features, [](const Feature& feature) { return feature.gain; });
  return features;
}

}  // namespace winze
