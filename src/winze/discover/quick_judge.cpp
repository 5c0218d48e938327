#include "winze/discover/quick_judge.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/discover/evidence.h"
#include "winze/discover/guards.h"
#include "winze/discover/shortlist.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/statistics.h"
#include "winze/select/column_scores.h"
#include "winze/select/score_options.h"

namespace winze {
namespace {

constexpr std::size_t judged_rows = 4'000;
const int neighbours = ScoreOptions{}.n_neighbors;

Metric judging_metric(const DiscoveryOptions& options, const TargetSpec& target) {
  return parse_metric(options.metric.value_or(target.is_classification() ? "accuracy" : "r2"), target.task);
}

// Cross-validated scores, negated where lower is better.
class QuickJudge {
 public:
  explicit QuickJudge(const Search& search)
      : search_(search),
        data_(search.data.take(all_rows(std::min(judged_rows, search.data.rows())))),
        folds_(make_folds(data_, 5, search.options.seed + 1)),
        metric_(judging_metric(search.options, data_.target)) {}

  double sign() const { return metric_info(metric_).higher_is_better ? 1 : -1; }

  std::vector<double> scores(const Candidates& candidates) const {
    std::vector<double> scores(candidates.size(), missing);
    search_.context.for_each(candidates.size(), [&](std::size_t i) {
      const Formula& formula = candidates[i].formula;
      if (formula.op != Op::column && i >= 100 && search_.deadline.passed(time_for_selection)) return;
      const bool is_category = formula.op == Op::column && data_.table[formula.column].is_category();
      const std::vector<double> values = evaluate(fit_statistics(formula, search_.data), data_.table);
      scores[i] = sign() * (search_.options.judge == Judge::knn
                                ? knn_score(values, data_, {folds_, metric_}, neighbours, is_category)
                                : stump_score(values, data_, {folds_, metric_}, is_category));
    });
    return scores;
  }

 private:
  const Search& search_;
  Dataset data_;
  std::vector<Fold> folds_;
  Metric metric_;
};

// Each threshold keeps a number of the best; that number is doubled for as long as there are features.
std::size_t best_count(const Search& search, const std::vector<Feature>& features) {
  const std::vector<Fold> folds = make_folds(search.data, 3, search.options.seed + 1);
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t count = 1; count < 2 * features.size() && (best == 0 || !search.deadline.passed(time_for_selection));
       count *= 2) {
    const std::vector<Feature> kept(features.begin(), features.begin() + std::min(count, features.size()));
    UnseenTest test(search, search.data);
    for (const Fold& fold : folds) test.add_fold(fold, kept, kept);
    if (const double loss = test.evidence().loss_after; loss < 0.995 * least) {
      least = loss;
      best = kept.size();
    }
  }
  return best;
}

}  // namespace

void check_quick_judge(const DiscoveryOptions& options, const TargetSpec& target) {
  judging_metric(options, target);
  const auto* rule = std::get_if<std::string>(&options.threshold);
  require(rule != nullptr || as_number(options.threshold), "threshold must be a number, columns, cv or parents; got {}",
          to_text(options.threshold));
  require(options.judge != Judge::model || (!options.metric && rule != nullptr && *rule == "columns"),
          "metric and threshold apply to the judges knn and stump; set judge to one of them");
}

std::vector<Feature> select_by_threshold(Search& search, const Candidates& candidates) {
  if (!can_split(search.data)) return {};
  search.progress("judging candidates", 0.7);
  const QuickJudge judge(search);
  Candidates columns;
  for (const std::size_t column : search.modelled) columns.push_back(search.columns[column]);
  const std::vector<double> raw_scores = judge.scores(columns);
  const std::vector<double> sorted = sorted_values(raw_scores);
  if (sorted.empty()) return {};
  const std::string rule = to_text(search.options.threshold);
  const auto threshold_for = [&](const Candidate& candidate) {
    if (const auto given = as_number(search.options.threshold)) return judge.sign() * *given;
    if (rule != "parents") return rule == "cv" ? sorted.front() : sorted[3 * (sorted.size() - 1) / 4];
    double best = sorted.front();
    for (const std::size_t column : columns_of(candidate.formula))
      best = std::max(best, raw_scores[search.place_of(column)]);
    return best;
  };

  const std::vector<double> scores = judge.scores(candidates);
  std::vector<double> shortfalls;
  for (std::size_t i = 0; i < scores.size(); ++i)
    shortfalls.push_back(scores[i] > threshold_for(candidates[i]) ? -scores[i] : missing);
  const auto wanted = static_cast<std::size_t>(search.options.max_features);
  Candidates passed;
  for (const Row i : sort_order(shortfalls)) {
    if (passed.size() < 10 * wanted) passed.push_back(candidates[i]);
  }
  std::vector<Feature> features;
  for (Listed& listed : without_repeats(search, std::move(passed))) {
    if (features.size() == wanted) break;
    Formula& formula = listed.candidate.formula;
    features.push_back({"",
                        search.options.for_model == ForModel::linear ? with_wide_guard(formula, search.data) : formula,
                        std::string(listed.candidate.family), std::max(1.0, listed.candidate.scores[0])});
  }
  if (rule == "cv") features.resize(best_count(search, features));
  return features;
}

}  // namespace winze
