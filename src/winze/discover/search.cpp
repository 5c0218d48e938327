#include "winze/discover/search.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "winze/base/muted_progress.h"
#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/base/statistics.h"
#include "winze/formula/evaluate.h"

namespace winze {
namespace {

Dataset shuffled_sample(const Dataset& data, std::uint64_t seed) {
  constexpr std::size_t most_rows = 60'000;
  Rows rows = all_rows(data.rows());
  Random{seed, "search order"}.shuffle(rows);
  rows.resize(std::min(rows.size(), most_rows));
  Dataset sample = data.take(rows);
  // Rows of one moment have no future among them, so they may be split at random.
  if (!varies(sample.time)) sample.time.clear();
  return sample;
}

}  // namespace

double simplicity(const Formula& formula) { return 1 - 0.003 * std::min<double>(size_of(unguarded(formula)), 20); }

std::size_t Job::place_of(std::size_t column) const {
  return std::lower_bound(modelled.begin(), modelled.end(), column) - modelled.begin();
}

double Candidate::gain(std::size_t baseline) const {
  return scores[baseline] * simplicity(formula) - std::max(0.0, parents[baseline]);
}

double Candidate::merit() const { return std::accumulate(scores.begin(), scores.end(), 0.0) * simplicity(formula); }

Candidates best_of(const Candidates& candidates, std::size_t baseline, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (const double gain = candidates[i].gain(baseline); gain > 0) order.emplace_back(-gain, i);
  }
  std::sort(order.begin(), order.end());
  Candidates best;
  for (std::size_t i = 0; i < std::min(count, order.size()); ++i) best.push_back(candidates[order[i].second]);
  return best;
}

void append(Candidates& to, Candidates more) { std::move(more.begin(), more.end(), std::back_inserter(to)); }

Column added_column(std::size_t number, std::vector<double> values) {
  return {ColumnSpec{fmt::format("\x1f{}", number)}, std::move(values)};
}

Search::Search(const Job& job, const Dataset& rows, double progress_from, double progress_to)
    : Job(job),
      data(shuffled_sample(rows, job.options.seed)),
      summaries(data.table.width()),
      bins(bin_table(data.table.select(modelled), data.weights, search_bins, context)),
      importance(data.table.width()),
      progress_from_(progress_from),
      progress_to_(progress_to) {
  context.for_each(modelled.size(), [&](std::size_t i) {
    summaries[modelled[i]] = summarise(data.table[modelled[i]].values(), data.weights);
  });
  for (const std::size_t column : usable) {
    if (!data.table[column].is_category() && summaries[column].deviation > 0) numeric.push_back(column);
  }
  for (std::size_t column = 0; column < data.table.width(); ++column) columns.push_back({column_formula(column)});
}

void Search::use_scorer(Scorer other) {
  scorer = std::move(other);
  context.for_each(modelled.size(), [&](std::size_t i) { columns[modelled[i]].scores = scorer.score(bins[i]); });
}

void Search::score(Candidates& unscored, std::size_t rows) {
  rows = std::min(rows, data.rows());
  candidates += unscored.size();
  context.for_each(unscored.size(), [&](std::size_t i) {
    if (deadline.passed(time_for_selection)) return;
    std::vector<double> values(rows);
    evaluate(unscored[i].formula, data.table, 0, values);
    unscored[i].scores = scorer.score(std::move(values));
  });
}

Candidate Search::candidate(Formula formula, std::string_view family) const {
  Scores parents = {};
  for (const std::size_t column : columns_of(formula)) parents = greater_of(parents, columns[column].scores);
  return {std::move(formula), family, {}, parents};
}

std::vector<std::size_t> Search::most_important(std::vector<std::size_t> among, std::size_t count) const {
  sort_highest_first(among, [&](std::size_t column) { return importance[column]; });
  among.resize(std::min(count, among.size()));
  return among;
}

std::vector<std::size_t> Search::important_numbers(std::size_t count) const {
  std::vector<std::size_t> numbers = numeric;
  std::erase_if(numbers, [&](std::size_t j) { return data.table[j].type() == ColumnType::date; });
  return most_important(std::move(numbers), count);
}

void Search::progress(std::string_view stage, double share) const {
  MutedProgress::report(context, stage, progress_from_ + share * (progress_to_ - progress_from_));
}

}  // namespace winze
