#include "winze/discover/discover.h"

#include <algorithm>
#include <set>

#include "winze/base/muted_progress.h"
#include "winze/base/text.h"
#include "winze/discover/baselines.h"
#include "winze/discover/evidence.h"
#include "winze/discover/families.h"
#include "winze/discover/for_linear.h"
#include "winze/discover/for_trees.h"
#include "winze/discover/job.h"
#include "winze/discover/leaks.h"
#include "winze/discover/quick_judge.h"
#include "winze/discover/templates.h"
#include "winze/formula/statistics.h"

namespace winze {
namespace {

constexpr std::size_t fewest_rows = 8;

constexpr int evidence_folds = 4;
constexpr std::size_t few_groups = 12;

struct Found {
  std::vector<Feature> features;
  std::vector<Dependency> dependencies;
  std::vector<std::string> leaks;
  std::size_t candidates = 0;
  bool pairs_were_limited = false;
};

Found search_rows(const Job& job, const Dataset& rows, double progress_from, double progress_to) {
  Search search(job, rows, progress_from, progress_to);
  const bool for_trees = job.options.for_model == ForModel::trees;
  (for_trees ? use_boosted_baselines : use_linear_baseline)(search);
  Generated generated = generate_candidates(search);
  const auto select = job.options.judge != Judge::model ? select_by_threshold
                      : for_trees                       ? select_for_trees
                                                        : select_for_linear;
  std::vector<Feature> features = select(search, generated.candidates);
  if (generated.leaks.empty()) generated.leaks = leaking_features(features, search);
  return {std::move(features), std::move(generated.dependencies), std::move(generated.leaks), search.candidates,
          search.pairs_were_limited};
}

// Each group is one observation, so the interval stays wide until nearly all of a few are tested.
bool has_few_groups(const Dataset& data) {
  return !data.groups.empty() && std::set(data.groups.begin(), data.groups.end()).size() < few_groups;
}

// Each fold searches its training rows and tests on the rest. Most tables are settled by the first; a close call goes
// on to the others, unless it is too large to repeat. Returns what the first found.
Found search_and_test(const Job& job, const Dataset& data, const std::vector<Fold>& folds, UnseenTest& test) {
  constexpr std::size_t most_repeated_cells = 3'000'000;
  constexpr std::size_t most_repeated_rows = 60'000;
  // In standard errors of the gain so far: above the first, it is proven despite the several looks at it; below one of
  // the others, the remaining folds would hardly prove it.
  constexpr double settled = 2.4;
  constexpr std::array hopeless{-0.3, 0.5, 1.1};
  constexpr double gain_worth_proving = 0.01;
  const bool repeatable = data.rows() <= most_repeated_rows && data.rows() * job.modelled.size() <= most_repeated_cells;

  Found first;
  double start = 0;
  for (std::size_t k = 0; k < folds.size(); ++k) {
    const double end = start + 0.7 * (1 - start);
    Found found = search_rows(job, data.take(folds[k].train), start, start + 0.8 * (end - start));
    MutedProgress::report(job.context, "testing on unseen rows", start + 0.8 * (end - start));
    start = end;
    if (k == 0 && found.features.empty()) return found;
    test.add_fold(folds[k], {}, found.features);
    if (k == 0) first = std::move(found);
    const double strength = test.strength();
    if (k == hopeless.size() || !repeatable) break;
    if (test.has_enough_rows() && (strength > settled || (strength < hopeless[k] && !has_few_groups(data)))) break;
    if (test.has_enough_rows() && test.evidence().high < gain_worth_proving && !has_few_groups(data)) break;
    if (job.deadline.passed(time_for_baselines)) break;
  }
  return first;
}

// A quarter more rows tells on a small table, and a search of one is cheap.
bool is_small(const Job& job, const Dataset& data) {
  return data.rows() < 5'000 && data.rows() * job.modelled.size() < 500'000;
}

// Where a booster is nearly perfect anyway, the loss that is left is a few rare errors, which prove nothing. One
// formula that says all that the booster knows is still worth having, and shows its worth to a model of single splits.
bool keep_if_it_says_all(const Job& job, const Dataset& data, const Fold& fold, std::vector<Feature>& features,
                         Recipe& recipe) {
  features.resize(1);
  UnseenTest simple(job, data, true);
  simple.add_fold(fold, {}, features);
  if (!simple.proves_gain() || !simple.leaves_little()) return false;
  recipe.evidence = simple.evidence();
  recipe.notes.emplace_back(
      "A booster is nearly perfect without the feature, so the gain shown is that of a model of single splits.");
  return true;
}

void adopt(Recipe& recipe, std::vector<Feature> features) {
  double total = 0;
  for (const Feature& feature : features) total += feature.gain;
  for (Feature& feature : features) {
    feature.name = new_feature_name(recipe, feature.formula);
    feature.gain *= recipe.evidence ? recipe.evidence->gain / total : 0;
    recipe.features.push_back(std::move(feature));
  }
  forget_unused_levels(recipe);
}

void check_input(const Dataset& data, const DiscoveryOptions& options) {
  validate(options);
  check_quick_judge(options, data.target);
  templates_for(options, 0);  // refuses a bad template before any work
  require(data.table.width() > 0, "the table has no column besides the target");
  require(data.rows() >= fewest_rows, "too few rows: discovery needs at least {} with a target, and got {}",
          fewest_rows, counted(data.rows(), "sample"));
  require_varied_target(data);
  require(std::all_of(data.y.begin(), data.y.end(), [](double y) { return std::abs(y) < 1e150; }),
          "target \"{}\" has values beyond 1e150, whose squared errors overflow; rescale it", data.target.name);
}

// Has features only if they are proven. The evidence goes to the recipe either way.
Found proven_search(const Job& job, const Dataset& sample, Recipe& recipe) {
  UnseenTest test(job, sample);
  std::vector<Fold> folds = make_folds(sample, evidence_folds, job.options.seed);
  std::reverse(folds.begin(), folds.end());  // with times, the last trains on most
  Found found = search_and_test(job, sample, folds, test);
  if (test.has_rows()) recipe.evidence = test.evidence();
  bool proven = test.proves_gain();
  if (!proven && job.options.for_model == ForModel::trees && test.leaves_little()) {
    proven = keep_if_it_says_all(job, sample, folds.front(), found.features, recipe);
  } else if (proven && is_small(job, sample) && !job.deadline.passed(time_for_baselines)) {
    // The folds vouch for the search, so it may now use every row.
    Found whole = search_rows(job, sample, 0.99, 1);
    if (!whole.features.empty() && !job.deadline.cut_short()) found = std::move(whole);
  } else if (proven && job.options.for_model == ForModel::trees) {
    // Only for trees: a linear model's hinges and guards are tied to the statistics as they were fitted.
    job.context.for_each(found.features.size(), [&](std::size_t i) {
      found.features[i].formula = fit_statistics(found.features[i].formula, sample);
    });
  }
  if (!proven) found.features.clear();
  return found;
}

void note_limits(const Job& job, const Dataset& sample, const Found& found, std::vector<std::string>& notes) {
  if (sample.rows() < fewest_tested_rows)
    notes.push_back(fmt::format("No gain can be proven on fewer than {} rows.", fewest_tested_rows));
  if (found.features.empty() && has_few_groups(sample))
    notes.push_back(fmt::format("A gain is hard to prove on fewer than {} groups.", few_groups));
  if (found.pairs_were_limited)
    notes.emplace_back(
        "There are too many columns to try every pair: each pair tried has one of the most informative columns in it.");
  if (job.deadline.cut_short())
    notes.push_back(fmt::format("The time limit of {} s cut the search short; this is the best found so far.",
                                job.options.time_limit.value_or(0)));
}

}  // namespace

Recipe discover(const Dataset& data, const DiscoveryOptions& options, Context& context, const ScreenRunner& runner) {
  check_input(data, options);
  const MutedProgress muted;
  const Deadline deadline(options.time_limit);
  Recipe recipe{data.table.schema(), data.target};
  recipe.rows = data.rows();
  recipe.for_linear = options.for_model == ForModel::linear;
  const Dataset sample = working_rows(data, options.seed, context);
  if (sample.rows() < data.rows())
    recipe.notes.push_back(
        fmt::format("The search and the evidence used a sample of {}.", counted(sample.rows(), "row")));
  const Job job = make_job(sample, options, deadline, runner, context, recipe.notes);
  if (job.usable.empty()) {
    recipe.notes.emplace_back("No column is left for formulas to use.");
    adopt(recipe, {});
    return recipe;
  }

  Found found = proven_search(job, sample, recipe);
  note_limits(job, sample, found, recipe.notes);
  recipe.dependencies = std::move(found.dependencies);
  recipe.leaks = std::move(found.leaks);
  recipe.candidates = found.candidates;
  adopt(recipe, std::move(found.features));
  return recipe;
}

}  // namespace winze
