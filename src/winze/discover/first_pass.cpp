#include "winze/discover/first_pass.h"

#include <algorithm>
#include <map>

#include "winze/base/sort.h"
#include "winze/discover/pairs.h"
#include "winze/formula/evaluate.h"
#include "winze/select/column_scores.h"
#include "winze/select/model_scores.h"
#include "winze/select/score_options.h"

namespace winze {
namespace {

constexpr std::size_t subsample_rows = 500;
constexpr std::size_t most_passed = 1'000;
constexpr std::size_t svm_columns = 32;  // weighed in one SVM
const int neighbours = ScoreOptions{}.n_neighbors;

bool is_narrow(const Search& search) { return std::ssize(search.numeric) <= search.options.full_search_columns; }

// The options' cheap test on a subsample. Higher is better, and noise scores about 0.
class CheapTest {
 public:
  explicit CheapTest(const Search& search)
      : kind_(search.options.first_pass),
        data_(search.data.take(all_rows(std::min(subsample_rows, search.data.rows())))),
        outcome_(data_),
        folds_(kind_ == FirstPass::knn ? make_folds(data_, 3, search.options.seed) : std::vector<Fold>{}) {}

  std::vector<double> operator()(std::span<const Candidate> candidates, Context& context) const {
    std::vector<double> scores;
    std::vector<Column> batch;
    for (const Candidate& candidate : candidates) {
      context.check();
      std::vector<double> values = evaluate(candidate.formula, data_.table);
      if (kind_ != FirstPass::svm) {
        scores.push_back(score(values));
        continue;
      }
      batch.emplace_back(ColumnSpec{std::to_string(batch.size())}, std::move(values));
      if (batch.size() < svm_columns && &candidate != &candidates.back()) continue;
      for (const double weight : svm_weights(data_.with_table(Table(std::exchange(batch, {}))), context))
        scores.push_back(std::abs(weight));
    }
    return scores;
  }

 private:
  double score(std::span<const double> values) const {
    if (kind_ == FirstPass::rosenbaum) return rosenbaum_q(values, outcome_).score;
    if (kind_ == FirstPass::chi2) return chi_square(values, outcome_).score;
    if (data_.target.is_classification()) return knn_score(values, data_, {folds_, Metric::roc_auc}, neighbours) - 0.5;
    return knn_score(values, data_, {folds_, Metric::r2}, neighbours);
  }

  FirstPass kind_;
  Dataset data_;
  Outcome outcome_;
  std::vector<Fold> folds_;
};

Candidates pairs_with_earlier(const Search& search, const std::vector<Parent>& parents, const PairForms& all,
                              std::size_t second) {
  Candidates pairs;
  for (std::size_t first = 0; first < second; ++first) {
    for (const PairForm& form : all.forms) {
      Formula formula = form.formula(parents[first], parents[second]);
      if (treats_dates_sensibly(formula, search.data.table))
        pairs.push_back(search.candidate(std::move(formula), "pairs"));
    }
  }
  return pairs;
}

void keep_best(std::multimap<double, Candidate, std::greater<>>& passed) {
  while (passed.size() > most_passed) passed.erase(std::prev(passed.end()));
}

// The test is rough, so the bar is low: the median of the columns' own scores.
Candidates passing_pairs(Search& search, const std::vector<Parent>& parents, const PairForms& all) {
  constexpr std::size_t columns_at_once = 16;
  const CheapTest test(search);
  Candidates columns;
  for (const Parent& parent : parents) columns.push_back(parent.candidate);
  const std::vector<double> sorted = sorted_values(test(columns, search.context));
  const double bar = sorted.empty() ? 0 : sorted[(sorted.size() - 1) / 2];

  std::multimap<double, Candidate, std::greater<>> passed;
  for (std::size_t start = 0; start < parents.size() && !search.out_of_time(); start += columns_at_once) {
    search.progress("testing pairs",
                    0.15 + 0.45 * std::pow(static_cast<double>(start) / static_cast<double>(parents.size()), 2));
    std::vector<Candidates> pairs(std::min(columns_at_once, parents.size() - start));
    std::vector<std::vector<double>> scores(pairs.size());
    search.context.for_each(pairs.size(), [&](std::size_t i) {
      pairs[i] = pairs_with_earlier(search, parents, all, start + i);
      scores[i] = test(pairs[i], search.context);
    });
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      search.candidates += pairs[i].size();
      for (std::size_t k = 0; k < pairs[i].size(); ++k) {
        if (scores[i][k] >= bar) passed.emplace(scores[i][k], std::move(pairs[i][k]));
      }
      keep_best(passed);
    }
  }
  Candidates best;
  for (auto& entry : passed) best.push_back(std::move(entry.second));
  search.candidates -= best.size();  // they are counted again when they are scored
  return best;
}

}  // namespace

bool uses_quick_tests(const Search& search) {
  return search.options.first_pass != FirstPass::gradient ||
         (is_narrow(search) && search.options.judge != Judge::model);
}

Candidates quickly_tested_pairs(Search& search) {
  const std::vector<Parent> parents = column_parents(search, search.numeric);
  const PairForms all = pair_forms(search.options);
  Candidates pairs;
  if (is_narrow(search)) {
    for (std::size_t second = 0; second < parents.size(); ++second)
      append(pairs, pairs_with_earlier(search, parents, all, second));
  } else {
    pairs = passing_pairs(search, parents, all);
  }
  search.score(pairs);
  return pairs;
}

}  // namespace winze
