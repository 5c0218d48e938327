#include "winze/pipeline/explanation.h"

#include <algorithm>

#include "winze/data/folds.h"
#include "winze/data/units.h"
#include "winze/explain/impurity.h"
#include "winze/explain/raw_columns.h"
#include "winze/learn/bags.h"
#include "winze/learn/forest.h"

namespace winze {
namespace {

constexpr int refitted_folds = 3;

// Null unless the model holds at least one feature.
const Recipe* recipe_of(const Model& model) {
  const auto* pipeline = dynamic_cast<const Pipeline*>(&model);
  return pipeline != nullptr && !pipeline->recipe()->features.empty() ? pipeline->recipe().get() : nullptr;
}

const TreeEnsemble& trees_of(const Model& model, std::string_view method) {
  require(is_made_of_trees(model), "{} needs a model made of trees; permutation importance and LIME take any model",
          method);
  return dynamic_cast<const TreeEnsemble&>(inner_model(model));
}

Explanation blank(std::string method, const Model& model, std::size_t rows) {
  Explanation explanation{std::move(method), model.target(), rows};
  if (const auto* pipeline = dynamic_cast<const Pipeline*>(&model)) explanation.leaks = pipeline->recipe()->leaks;
  return explanation;
}

Dataset inner_data(const Model& model, const Dataset& data, Context& context) {
  return data.with_table(inner_table(model, data.table, context));
}

void name_formulas(const Model& model, std::vector<std::string>& names) {
  const std::vector<std::string> labels = column_labels(model);
  // Features are the last columns, and in no group.
  const auto features = static_cast<std::ptrdiff_t>(labels.size() - model.schema().size());
  std::copy(labels.end() - features, labels.end(), names.end() - features);
}

void add_impurity_views(Explanation& explanation, const Model& model, Importance by_input) {
  if (const Recipe* recipe = recipe_of(model)) {
    explanation.views.push_back({by_raw_column(by_input, *recipe, model.schema())});
    name_formulas(model, by_input.names);
  }
  explanation.views.push_back({std::move(by_input)});
}

// Whether more than a tenth of the table seems to be training rows.
bool was_trained_on(const Trained& trained, const Table& table) {
  const double found = share_found(trained.fingerprint, conform(table, trained.model->schema()));
  return 10 * found * static_cast<double>(trained.fingerprint.rows) > static_cast<double>(table.rows());
}

// Whether a row that is out of a forest's bag is really new to the tree.
bool bags_are_clean(const Dataset& data) {
  if (!data.time.empty()) return false;
  if (!data.groups.empty()) return true;  // bags are drawn by group
  return count_units(inseparable_units(data)) >= data.rows() - data.rows() / 50;
}

// The options of a forest whose bags can stand in for folds of `data`.
std::optional<ForestOptions> bagged_options(const Plan& plan, const Dataset& data) {
  if (plan.learner != "forest") return {};
  const auto options = make_options<ForestOptions>(plan.settings);
  if (!options.bootstrap || !bags_are_clean(data)) return {};
  return options;
}

// Whether drawing bags from `data` gives the forest's own. Other rows, another order or other groups would not put the
// same weight on each side of the first few roots.
bool bags_match(const TreeEnsemble& forest, const Dataset& data, const ForestOptions& options) {
  for (std::size_t t = 0; t < std::min<std::size_t>(forest.trees().size(), 5); ++t) {
    const Tree& tree = forest.trees()[t];
    const Node& root = tree.nodes[0];
    if (root.is_leaf()) return false;
    const std::vector<std::uint32_t> counts = bag_counts(data, options, t);
    double left = 0;
    for (std::size_t row = 0; row < data.rows(); ++row) {
      if (tree.goes_left(root, data.table[root.column][row])) left += counts[row] * data.weight(row);
    }
    if (std::abs(left - tree.nodes[root.left].cover) > 1e-7 * root.cover) return false;
  }
  return true;
}

Importance refitted_importance(const Plan& plan, const Dataset& data, std::uint64_t seed, Context& context) {
  const Learner learner = make_learner(plan.learner, plan.settings);
  const std::vector<Fold> folds = make_folds(data, refitted_folds, seed);
  std::vector<Importance> parts(folds.size());
  context.for_each(folds.size(), [&](std::size_t i) {
    const ModelPtr model = learner(data.take(folds[i].train), seed, context);
    parts[i] = heldout_impurity_importance(trees_of(*model, "impurity"), data.take(folds[i].test), context);
  });
  Importance mean{parts[0].measure, parts[0].names, std::vector<double>(parts[0].values.size())};
  for (const Importance& part : parts) {
    for (std::size_t j = 0; j < mean.values.size(); ++j) mean.values[j] += part.values[j] / folds.size();
  }
  return mean;
}

Explanation of_row_values(const Matrix& predictions, const Dataset& data) {
  return {
      .method = "row_values", .target = data.target, .rows = data.rows(), .row_values = row_values(predictions, data)};
}

// A view would change with the caller's array. Copying a few rows is not worth waking threads for.
Table own_copy(const Table& table, Context& context) {
  Context alone(1);
  return dense(table, table.rows() < 512 ? alone : context);
}

}  // namespace

bool is_made_of_trees(const Model& model) { return dynamic_cast<const TreeEnsemble*>(&inner_model(model)) != nullptr; }

Explanation explain_by_impurity(const Trained& trained, const Dataset& data, std::uint64_t seed, Context& context) {
  const Model& model = *trained.model;
  const TreeEnsemble& trees = trees_of(model, "impurity importance");
  const Dataset inner = inner_data(model, data, context);
  Explanation explanation = blank("impurity", model, data.rows());
  Importance importance;
  if (!was_trained_on(trained, data.table)) {
    importance = heldout_impurity_importance(trees, inner, context);
  } else if (const auto options = bagged_options(trained.plan, inner);
             options && data.rows() == trained.fingerprint.rows && bags_match(trees, inner, *options)) {
    importance = out_of_bag_importance(trees, inner, *options, context);
    explanation.notes.emplace_back("These are the training rows, so each tree was judged on those out of its bag.");
  } else {
    importance = refitted_importance(trained.plan, inner, seed, context);
    explanation.notes.emplace_back(
        "The data holds training rows, so the learner was fitted again in folds, and judged on the rows left out.");
  }
  add_impurity_views(explanation, model, std::move(importance));
  return explanation;
}

Explanation explain_by_classic_impurity(const Model& model) {
  Explanation explanation = blank("impurity", model, 0);
  add_impurity_views(explanation, model, impurity_importance(trees_of(model, "impurity importance")));
  explanation.notes.emplace_back("The classic measure favours columns with many values, noise included.");
  return explanation;
}

Explanation explain_by_permutation(const Trained& trained, const Dataset& data, const PermutationOptions& options,
                                   Context& context, std::span<const ColumnGroup> groups) {
  const Model& model = *trained.model;
  Explanation explanation = blank("permutation", model, data.rows());
  explanation.views.push_back({permutation_importance(model, data, options, context, groups)});
  if (recipe_of(model) != nullptr) {
    const Dataset inner = inner_data(model, data, context);
    explanation.views.push_back({permutation_importance(inner_model(model), inner, options, context, groups)});
    name_formulas(model, explanation.views[1].importance.names);
  }
  if (was_trained_on(trained, data.table)) {
    explanation.notes.emplace_back(
        "The data holds training rows, so noise that the model has memorised counts too. New rows avoid that.");
  }
  return explanation;
}

Explanation explain_importance(const Trained& trained, const Dataset& data, std::uint64_t seed, Context& context) {
  if (is_made_of_trees(*trained.model)) return explain_by_impurity(trained, data, seed, context);
  PermutationOptions options;
  options.seed = seed;
  if (!was_trained_on(trained, data.table)) return explain_by_permutation(trained, data, options, context);
  const Fold split = make_holdout(data, 1.0 / refitted_folds, seed);
  const Dataset own = data.with_table(conform(data.table, trained.model->schema()));
  const Trained refitted{make_learner(settled_plan(trained))(own.take(split.train), seed, context)};
  Explanation explanation = explain_by_permutation(refitted, own.take(split.test), options, context);
  explanation.notes.emplace_back(
      "The data holds training rows, so the learner was fitted again on two thirds, and judged on the rest.");
  return explanation;
}

Explanation explain_by_lime(const Model& model, const Table& background, const Table& rows, const LimeOptions& options,
                            Context& context, std::span<const ColumnGroup> groups) {
  Explanation explanation = blank("lime", model, rows.rows());
  explanation.views.push_back({.lime = lime(model, background, rows, options, context, groups)});
  if (recipe_of(model) == nullptr) return explanation;
  const Table drawn = background.take(sample_rows(background.rows(), lime_background_rows, options.seed));
  Lime by_formula = lime(inner_model(model), inner_table(model, drawn, context), inner_table(model, rows, context),
                         options, context, groups);
  name_formulas(model, by_formula.names);
  explanation.views.push_back({.lime = std::move(by_formula)});
  return explanation;
}

ShapExplainer::ShapExplainer(ModelPtr model, Context& context)
    : model_(std::move(model)), trees_(trees_of(*model_, "SHAP"), context) {}

Explanation ShapExplainer::explain(const Table& given, Context& context) const {
  const Table rows = own_copy(given, context);
  Explanation explanation = blank("shap", *model_, rows.rows());
  explanation.link = trees_of(*model_, "SHAP").link();
  Table inputs = inner_table(*model_, rows, context);
  ShapValues by_input = trees_.explain(inputs, context);
  if (const Recipe* recipe = recipe_of(*model_)) {
    explanation.views.push_back(
        {.shap = by_raw_column(by_input, *recipe, model_->schema()), .inputs = conform(rows, model_->schema())});
    name_formulas(*model_, by_input.names);
  }
  explanation.views.push_back({.shap = std::move(by_input), .inputs = std::move(inputs)});
  for (ExplanationView& view : explanation.views) view.importance = shap_importance(*view.shap);
  return explanation;
}

void add_shap_batch(Explanation& summary, Explanation batch) {
  if (summary.rows == 0) {
    summary = std::move(batch);
    return;
  }
  summary.rows += batch.rows;
  const double share = static_cast<double>(batch.rows) / static_cast<double>(summary.rows);
  for (std::size_t v = 0; v < summary.views.size(); ++v) {
    std::vector<double>& means = summary.views[v].importance.values;
    for (std::size_t j = 0; j < means.size(); ++j) means[j] += share * (batch.views[v].importance.values[j] - means[j]);
  }
}

Plan settled_plan(const Trained& trained) {
  const auto* pipeline = dynamic_cast<const Pipeline*>(trained.model.get());
  return {trained.plan.learner, trained.plan.settings, pipeline != nullptr ? pipeline->recipe() : nullptr};
}

Explanation explain_row_values(const Plan& plan, const Dataset& data, const RowValueOptions& options,
                               Context& context) {
  validate(options);
  if (!bagged_options(plan, data)) return explain_row_values(make_learner(plan), data, options, context);
  Plan scoring = plan;
  scoring.settings["oob_score"] = true;
  return of_row_values(train(data, scoring, context).details.at("oob_predictions"), data);
}

Explanation explain_row_values(const Learner& learner, const Dataset& data, const RowValueOptions& options,
                               Context& context) {
  return of_row_values(out_of_bag_predictions(learner, data, options, context), data);
}

}  // namespace winze
