#include "winze/discover/edit.h"

#include <algorithm>
#include <set>

#include "winze/discover/evidence.h"
#include "winze/discover/guards.h"
#include "winze/discover/job.h"
#include "winze/formula/statistics.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

void note_change(Recipe& recipe) {
  const std::string note = "The recipe was changed after the search; gains are as each feature had when it was added.";
  if (std::find(recipe.notes.begin(), recipe.notes.end(), note) == recipe.notes.end()) recipe.notes.push_back(note);
  recipe.evidence.reset();
  forget_unused_levels(recipe);
}

std::string without_blanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::size_t place_of(const Recipe& recipe, const std::string& which) {
  std::vector<std::string> names;
  for (const Feature& feature : recipe.features) {
    for (const std::string& spelling : {feature.name, to_text(feature.formula, recipe.schema),
                                        to_label(feature.formula, recipe.schema), std::to_string(names.size() + 1)}) {
      if (without_blanks(spelling) == without_blanks(which)) return names.size();
    }
    names.push_back(feature.name);
  }
  fail("the recipe has no feature \"{}\"{}", which, suggestion(which, names));
}

}  // namespace

ForModel model_of(const Recipe& recipe) { return recipe.for_linear ? ForModel::linear : ForModel::trees; }

Recipe add_formula(Recipe recipe, std::string_view text, const Dataset& data, const DiscoveryOptions& options,
                   Context& context) {
  validate(options);
  require_varied_target(data);
  require(data.target.task == recipe.target.task, "the recipe and the data are for different tasks");
  for (ColumnSpec& column : recipe.schema) {
    if (column.is_category() && column.levels.empty())
      column.levels = data.table[data.table.index_of(column.name)].as_category().spec().levels;
  }
  const Formula typed = parse_formula(text, recipe.schema);
  const std::string label = to_text(typed, recipe.schema);
  for (const Feature& feature : recipe.features) {
    require(to_label(feature.formula, recipe.schema) != label, "the recipe already has the feature {}", label);
  }

  const Dataset rows = working_rows(with_classes(data.with_table(conform(data.table, recipe.schema)), recipe.target),
                                    options.seed, context);
  const auto fitted_on = [&](const Dataset& train) {
    Formula formula = fit_statistics(typed, train);
    return Feature{"", options.for_model == ForModel::linear ? with_wide_guard(std::move(formula), train) : formula,
                   "typed"};
  };
  const Deadline no_limit({});
  const ScreenRunner no_runner;
  std::vector<std::string> notes;
  const Job job = make_job(rows, options, no_limit, no_runner, context, notes);
  UnseenTest test(job, rows);
  const std::vector<Fold> folds =
      rows.rows() < 20'000 ? make_folds(rows, 4, options.seed) : std::vector{make_holdout(rows, 0.25, options.seed)};
  for (const Fold& fold : folds) {
    const Dataset train = rows.take(fold.train);
    std::vector<Feature> before = recipe.features;
    for (Feature& feature : before) feature.formula = fit_statistics(feature.formula, train);
    std::vector<Feature> after = before;
    after.push_back(fitted_on(train));
    test.add_fold(fold, before, after);
  }

  Feature feature = fitted_on(rows);
  check_formula(feature.formula, recipe.schema);
  feature.name = new_feature_name(recipe, feature.formula);
  feature.gain = feature.evidence.emplace(test.evidence()).gain;
  recipe.features.push_back(std::move(feature));
  note_change(recipe);
  return recipe;
}

Recipe remove_features(Recipe recipe, std::span<const std::string> which) {
  std::set<std::size_t, std::greater<>> places;
  for (const std::string& text : which) places.insert(place_of(recipe, text));
  for (const std::size_t place : places) recipe.features.erase(recipe.features.begin() + place);
  note_change(recipe);
  return recipe;
}

}  // namespace winze
