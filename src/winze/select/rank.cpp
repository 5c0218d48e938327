#include "winze/select/rank.h"

#include <algorithm>
#include <array>

#include "winze/base/sort.h"
#include "winze/select/each_column.h"
#include "winze/select/model_scores.h"
#include "winze/select/moment_tests.h"
#include "winze/select/relevance.h"

namespace winze {
namespace {

struct Job {
  const Dataset& data;
  const RankOptions& options;
  const Outcome& outcome;
  Context& context;
  bool in_full;  // else only the scores are wanted

  std::optional<std::size_t> positive() const { return positive_class(data.target, options.positive.value_or("")); }
};

bool has_no_order(const Column& column) { return column.is_category() && column.spec().levels.size() > 2; }

Ranking from_tests(std::string measure, const std::vector<TestResult>& tests, bool is_signed = false) {
  Ranking ranking{.measure = std::move(measure), .is_signed = is_signed};
  ranking.scores.reserve(tests.size());
  ranking.p_values.reserve(tests.size());
  for (const TestResult& test : tests) {
    ranking.scores.push_back(test.score);
    ranking.p_values.push_back(test.p_value);
  }
  return ranking;
}

// Statistics with unlike degrees of freedom are compared by Wilson and Hilferty's normal score.
Ranking from_chi_squares(std::string measure, const std::vector<TestResult>& tests, bool per_freedom) {
  Ranking ranking = from_tests(std::move(measure), tests);
  std::vector<double> strengths;
  for (const TestResult& test : tests) {
    const double variance = 2 / (9 * test.freedom);
    const double mean_square = per_freedom ? test.score : test.score / test.freedom;
    strengths.push_back(test.freedom > 0 ? (std::cbrt(mean_square) - 1 + variance) / std::sqrt(variance) : -1e9);
  }
  ranking.order = highest_first(strengths);
  return ranking;
}

std::vector<TestResult> test_each(const Job& job, FunctionRef<TestResult(std::span<const double>, bool)> test) {
  std::vector<TestResult> results(job.data.table.width());
  each_column(job.data.table, job.context, [&](std::size_t j, std::span<const double> values) {
    results[j] = test(values, job.data.table[j].is_category());
  });
  return results;
}

Ranking towards_positive(const Job& job, Ranking ranking) {
  if (job.data.target.classes.size() != 2 || job.positive().value_or(1) == 1) return ranking;
  for (double& score : ranking.scores) score = 0 - score;
  return ranking;
}

Ranking by_pearson(const Job& job) {
  return towards_positive(
      job, from_tests("Pearson correlation", pearson_tests(job.outcome, job.in_full, job.context), true));
}

Ranking by_spearman(const Job& job) {
  return towards_positive(
      job, from_tests("Spearman correlation", spearman_tests(job.outcome, job.in_full, job.context), true));
}

Ranking by_t(const Job& job) {
  return from_tests("Welch's t", t_tests(job.outcome, job.positive().value_or(1), job.in_full, job.context), true);
}

Ranking by_f(const Job& job) {
  const std::vector<TestResult> tests = f_tests(job.outcome, job.in_full, job.context);
  return job.in_full ? from_chi_squares("ANOVA F", tests, true) : from_tests("ANOVA F", tests);
}

Ranking by_roc_auc(const Job& job) {
  return from_tests("area under the ROC curve",
                    test_each(job, [&](auto values, bool) { return roc_auc(values, job.outcome); }));
}

Ranking by_pr_auc(const Job& job) {
  const auto test = [&, positive = job.positive()](auto values, bool) {
    return TestResult{pr_auc(values, job.outcome, positive)};
  };
  return {.measure = "area under the precision-recall curve", .scores = from_tests("", test_each(job, test)).scores};
}

Ranking by_mutual_info(const Job& job) {
  const auto test = [&](auto values, bool category) { return mutual_information(values, job.outcome, category); };
  return from_tests("mutual information, in nats", test_each(job, test));
}

Ranking by_chi2(const Job& job) {
  const auto test = [&](auto values, bool category) { return chi_square(values, job.outcome, category); };
  return from_chi_squares("Pearson's chi-square", test_each(job, test), false);
}

Ranking by_rosenbaum(const Job& job) {
  return from_tests("Rosenbaum's Q",
                    test_each(job, [&](auto values, bool) { return rosenbaum_q(values, job.outcome); }));
}

Ranking by_column_model(const Job& job) {
  const Task task = job.data.target.task;
  const Metric metric = parse_metric(job.options.scoring.value_or(task == Task::regression ? "r2" : "roc_auc"), task);
  const std::vector<Fold> folds = folds_for(job.data, job.options);
  const FoldScoring validation{folds, metric, job.positive()};
  const bool neighbours = job.options.method == "knn";
  const auto test = [&](auto values, bool category) {
    return TestResult{neighbours ? knn_score(values, job.data, validation, job.options.n_neighbors, category)
                                 : stump_score(values, job.data, validation, category)};
  };
  Ranking ranking{.measure = fmt::format("cross-validated {} of {}", metric_info(metric).title,
                                         neighbours ? "nearest neighbours" : "one threshold"),
                  .scores = from_tests("", test_each(job, test)).scores,
                  .lower_is_better = !metric_info(metric).higher_is_better};
  require_defined(ranking.scores.front(), metric);
  return ranking;
}

Ranking by_distance_weights(const Job& job) {
  DistanceWeights found = distance_weights(job.data, job.options, job.context);
  return {.measure = "weight in the distance between rows",
          .scores = std::move(found.weights),
          .order = highest_first(found.ratio),
          .details = {{"within", found.within}, {"between", found.between}, {"ratio", found.ratio}}};
}

Ranking by_divergence(const Job& job) {
  constexpr std::size_t most_shown_classes = 8;
  constexpr std::size_t most_joint_dimensions = 2000;  // of all the classes together
  const std::vector<std::string>& classes = job.data.target.classes;
  const std::size_t width = job.data.table.width();
  Ranking ranking{.measure = "divergence between the classes, in nats", .scores = std::vector<double>(width)};
  std::vector<std::size_t> shown;  // every entropy of a few classes, and the cross-entropies of two
  for (std::size_t entry = 0; classes.size() <= most_shown_classes && entry < classes.size() * classes.size();
       ++entry) {
    const std::string& drawn = classes[entry / classes.size()];
    const std::string& assumed = classes[entry % classes.size()];
    if (drawn != assumed && classes.size() > 2) continue;
    shown.push_back(entry);
    ranking.details.push_back(
        {fmt::format("H({})", drawn == assumed ? drawn : fmt::format("{}, {}", drawn, assumed)), ranking.scores});
  }
  column_cross_entropies(job.outcome, job.options.density, job.context,
                         [&](std::size_t j, const CrossEntropies& found) {
                           ranking.scores[j] = found.divergence();
                           for (std::size_t i = 0; i < shown.size(); ++i)
                             ranking.details[i].values[j] = found.values.values[shown[i]];
                         });
  try {
    const bool affordable = width * classes.size() <= most_joint_dimensions;
    if (job.in_full && affordable && job.options.density == Density::gaussian) {
      ranking.joint_divergence = joint_cross_entropies(job.data, job.context).divergence();
    }
  } catch (const InputError&) {
    ranking.joint_divergence.reset();  // the set has no Gaussian density; each column's figures stand
  }
  return ranking;
}

Ranking by_svm(const Job& job) {
  return towards_positive(job, {.measure = "linear SVM weight per standard deviation",
                                .scores = svm_weights(job.data, job.context),
                                .is_signed = true});
}

Ranking side_by_side(const Job& job) {
  Ranking ranking = rank_by_relevance(job.data, default_relevance_fdr, job.options.seed, job.context);
  if (!job.in_full) return ranking;
  const auto add = [&](const char* name, Ranking (*method)(const Job&), bool needs_order) {
    std::vector<double> scores = method(job).scores;
    for (std::size_t j = 0; j < scores.size(); ++j) {
      if (needs_order && has_no_order(job.data.table[j])) scores[j] = missing;
    }
    ranking.details.push_back({name, std::move(scores)});
  };
  add("mutual_info", by_mutual_info, false);
  if (job.data.target.scores() == 1) add("pearson", by_pearson, true);
  if (job.data.target.is_classification()) add("roc_auc", by_roc_auc, true);
  if (!job.data.target.is_classification()) add("spearman", by_spearman, true);
  return ranking;
}

// Where a method does not apply, it names one that does.
struct Method {
  std::string_view name;
  Ranking (*rank)(const Job&);
  std::string_view for_numeric_target = {};
  std::string_view for_many_classes = {};
  std::string_view for_categories = {};
};

constexpr auto methods = std::to_array<Method>({
    {"auto", side_by_side},
    {"pearson", by_pearson, "", "f", "mutual_info"},
    {"spearman", by_spearman, "", "roc_auc", "mutual_info"},
    {"t", by_t, "pearson", "f", "chi2"},
    {"f", by_f, "", "", "chi2"},
    {"roc_auc", by_roc_auc, "spearman", "", "knn"},
    {"pr_auc", by_pr_auc, "spearman", "", "knn"},
    {"mutual_info", by_mutual_info},
    {"chi2", by_chi2},
    {"rosenbaum", by_rosenbaum, "spearman", "", "chi2"},
    {"knn", by_column_model},
    {"stump", by_column_model},
    {"distance_weights", by_distance_weights, "f"},
    {"divergence", by_divergence, "mutual_info"},
    {"lasso", [](const Job& job) { return rank_by_lasso(job.data, job.options, job.context); }},
    {"svm", by_svm, "lasso"},
    {"tree", [](const Job& job) { return rank_by_trees(job.data, job.options, job.context); }},
    {"permutation", [](const Job& job) { return rank_by_permutation(job.data, job.options, job.context); }},
    {"pairs", [](const Job& job) { return rank_by_pairs(job.data, job.options.seed, job.context); }},
});

void require_applies(const Method& method, const Dataset& data) {
  const TargetSpec& target = data.target;
  require(target.is_classification() || method.for_numeric_target.empty(),
          "{} needs classes, but target \"{}\" is a number; use {}", method.name, target.name,
          method.for_numeric_target);
  require(target.classes.size() <= 2 || method.for_many_classes.empty(),
          "{} takes two classes at most, but target \"{}\" has {}; use {}", method.name, target.name,
          target.classes.size(), method.for_many_classes);
  if (method.for_categories.empty() || (method.name == "f" && !target.is_classification())) return;
  for (const Column& column : data.table.columns()) {
    require(!has_no_order(column),
            "{} needs values in order, but column \"{}\" is a category; use {}, or drop the column", method.name,
            column.name(), method.for_categories);
  }
}

Ranking run_method(const Dataset& data, const RankOptions& options, bool in_full, Context& context) {
  validate(options);
  require_varied_target(data);
  require(data.table.width() > 0, "there is no column to score");
  const Method& method =
      *std::find_if(methods.begin(), methods.end(), [&](const Method& m) { return m.name == options.method; });
  require_applies(method, data);
  const Outcome outcome(data, {options.bins, options.discrete_features});
  return method.rank({data, options, outcome, context, in_full});
}

}  // namespace

std::vector<std::string> ranking_methods() {
  std::vector<std::string> names(methods.size());
  std::transform(methods.begin(), methods.end(), names.begin(), [](const Method& method) { return method.name; });
  return names;
}

Ranking rank_columns(const Dataset& data, const RankOptions& options, Context& context) {
  Ranking ranking = completed(run_method(data, options, true, context), data);
  ranking.method = options.method;
  return ranking;
}

std::vector<double> score_columns(const Dataset& data, const RankOptions& options, Context& context) {
  return run_method(data, options, false, context).scores;
}

}  // namespace winze
