#include "winze/report/model_page.h"

#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/data/folds.h"
#include "winze/model/linear.h"
#include "winze/model/prototype.h"
#include "winze/report/charts.h"
#include "winze/report/condition_text.h"
#include "winze/report/discover_page.h"
#include "winze/report/explain_page.h"
#include "winze/report/model_text.h"
#include "winze/report/page.h"
#include "winze/report/plain_text.h"
#include "winze/report/tree_text.h"

namespace winze {
namespace {

using Labels = std::vector<std::string>;

constexpr std::size_t most_rows = 60;
constexpr std::size_t most_weights = 25;
constexpr std::size_t most_classes = 8;
constexpr std::size_t fewest_rows_to_judge = 12;

class TreeList {
 public:
  TreeList(const TreeEnsemble& model, const Labels& labels) : model_(model), tree_(model.trees()[0]), labels_(labels) {}

  // A small tree is shown whole.
  Html whole() const {
    const int depth = model_.kind() != EnsembleKind::tree ? 3 : tree_.nodes.size() < most_rows ? 10 : 4;
    return markup(R"(<ul class="tree">{}</ul>)", branches(0, depth));
  }

 private:
  Html ending(std::int32_t node) const {
    return markup("<b>{}</b>{}", node_text(model_, tree_, node),
                  tree_.nodes[node].is_leaf() ? Html() : markup(" <small>and splits further</small>"));
  }

  Html branch(const Html& test, std::int32_t node, int depth) const {
    if (tree_.nodes[node].is_leaf() || depth == 0) return markup("<li>{} → {}</li>", test, ending(node));
    return markup("<li>{}<ul>{}</ul></li>", test, branches(node, depth));
  }

  Html branches(std::int32_t node, int depth) const {
    if (tree_.nodes[node].is_leaf()) return branch("always", node, 0);
    const Fork fork = fork_at(model_, tree_, tree_.nodes[node], labels_);
    return branch("if " + name_of(fork.test), fork.passed, depth - 1) + branch("else", fork.failed, depth - 1);
  }

  const TreeEnsemble& model_;
  const Tree& tree_;
  const Labels& labels_;
};

Html rule_table(const DecisionList& model, const Labels& labels) {
  std::vector<std::vector<Html>> rows;
  for (const Rule& rule : model.rules()) {
    const Html test = rule.conditions.empty() ? Html("otherwise") : name_of(rule_text(rule, model.schema(), labels));
    rows.push_back({test, name_of(model.target().classes[predicted_class(rule.probabilities)]),
                    short_number(rule.cover), percent(rule.precision)});
  }
  const std::string headers[] = {"if", "then", ">rows", ">right"};
  return html_table(headers, rows) + footnote("The first rule that holds decides. Figures are of the training rows.");
}

// Calls `use(label, column, level)` for each number and for each level of each category.
void for_each_term(const Model& model, const Labels& labels,
                   FunctionRef<void(const std::string&, std::size_t, std::size_t)> use) {
  for (std::size_t j = 0; j < labels.size(); ++j) {
    const ColumnSpec& column = model.schema()[j];
    if (!column.is_category()) use(labels[j], j, 0);
    for (std::size_t level = 0; level < column.levels.size(); ++level) {
      use(labels[j] + " = " + column.levels[level], j, level);
    }
  }
}

Html weight_chart(const LinearModel& model, const Labels& labels) {
  std::vector<Bar> all;
  std::vector<double> effects;
  for_each_term(model, labels, [&](const std::string& label, std::size_t column, std::size_t level) {
    const LinearTerm& term = model.terms()[column];
    const std::size_t score = largest_first(term.weights.row(level))[0];
    const double effect = term.weights(level, score) * (model.schema()[column].is_category() ? 1 : term.spread);
    if (effect == 0) return;
    const Html side =
        term.weights.columns > 1 ? markup(" <small>for {}</small>", model.target().classes[score]) : Html();
    all.push_back({name_of(label) + side, signed_number(effect), effect});
    effects.push_back(effect);
  });
  std::vector<Bar> bars;
  for (const std::size_t i : largest_first(effects)) {
    if (bars.size() < most_weights) bars.push_back(all[i]);
  }
  const std::string score = model.link() == Link::logistic  ? "log odds of " + model.target().classes.back()
                            : model.link() == Link::softmax ? "score of the class that it moves most"
                                                            : "prediction";
  return bar_chart(bars) +
         footnote(fmt::format("What one standard deviation of a number, or a level of a category, adds "
                              "to the {}. {} of {} that are not zero.",
                              score, bars.size(), counted(all.size(), "weight")));
}

Html prototype_table(const PrototypeModel& model, const Labels& labels) {
  const std::size_t classes = std::min(model.target().classes.size(), most_classes);
  Labels headers{"column"};
  for (std::size_t k = 0; k < classes; ++k) headers.push_back(">" + model.target().classes[k]);
  std::vector<std::vector<Html>> rows;
  for_each_term(model, labels, [&](const std::string& label, std::size_t column, std::size_t level) {
    if (rows.size() == most_rows || model.terms()[column].weight == 0) return;
    rows.push_back({name_of(label)});
    for (std::size_t k = 0; k < classes; ++k)
      rows.back().emplace_back(short_number(model.terms()[column].centres(k, level)));
  });
  return html_table(headers, rows) +
         footnote(fmt::format("Each class's mean, for up to {} terms and {} classes.", most_rows, most_classes));
}

Html structure(const Model& whole) {
  const Model* model = &inner_model(whole);
  const Labels labels = column_labels(whole);
  if (const auto* trees = dynamic_cast<const TreeEnsemble*>(model); trees != nullptr && !trees->trees().empty()) {
    return section(trees->trees().size() == 1 ? "The tree" : "The first tree", TreeList(*trees, labels).whole());
  }
  if (const auto* list = dynamic_cast<const DecisionList*>(model))
    return section("The rules", rule_table(*list, labels));
  if (const auto* linear = dynamic_cast<const LinearModel*>(model))
    return section("Weights", weight_chart(*linear, labels));
  const auto* near = dynamic_cast<const PrototypeModel*>(model);
  return near != nullptr ? section("Prototypes", prototype_table(*near, labels)) : Html();
}

Html pruning_charts(const Trained& trained, const Dataset& data, Context& context) {
  if (trained.plan.learner != "tree") return {};
  const Dataset inner = data.with_table(inner_table(*trained.model, data.table, context));
  const PruningPath path = pruning_path(inner, make_options<TreeOptions>(trained.plan.settings), context);
  const auto alpha = trained.figures.find("ccp_alpha");
  const double chosen = alpha != trained.figures.end() ? alpha->second : 0;
  const auto chart = [&](const char* title, std::vector<double> line) {
    return line_chart({"ccp_alpha, the price of a leaf", title, path.ccp_alphas, {std::move(line)}, {}, true, chosen});
  };
  const Html charts =
      chart("leaves", {path.leaves.begin(), path.leaves.end()}) + chart("training impurity", path.impurities);
  if (charts.empty()) return {};
  return markup(R"(<div class="pair">{}</div>)", charts) +
         footnote(chosen > 0 ? "The dashed line is this tree's price."
                             : "This tree is not pruned; ccp_alpha \"cv\" chooses a price.");
}

Html score_cards(const Trained& trained, const CrossValidation* validation) {
  std::vector<Figure> cards;
  if (validation != nullptr) {
    for (const Score& score : validation->pooled.scores) {
      if (cards.size() == 4) break;
      cards.push_back({short_number(score.value), fmt::format("{}, cross-validated", metric_info(score.metric).title)});
    }
  }
  if (const auto score = trained.figures.find("oob_score"); score != trained.figures.end()) {
    cards.push_back({short_number(score->second),
                     trained.model->target().is_classification() ? "accuracy, out of bag" : "R², out of bag"});
  }
  return cards.empty() ? Html() : figures(cards);
}

}  // namespace

std::string model_page(const Trained& trained, const Dataset* data, const CrossValidation* validation,
                       Context& context) {
  const Model& model = *trained.model;
  const auto* pipeline = dynamic_cast<const Pipeline*>(&model);
  const std::size_t features = pipeline != nullptr ? pipeline->recipe()->features.size() : 0;
  const std::string inputs =
      counted(model.schema().size(), "column") + (features > 0 ? " and " + counted(features, "feature") : "");
  Html finding = markup("{} predicts {}", model_title(model), name_of(model.target().name));
  Html body = pipeline != nullptr ? leak_warnings(pipeline->recipe()->leaks) : Html();
  body += score_cards(trained, validation);
  if (data != nullptr && data->rows() >= fewest_rows_to_judge && can_split(*data)) {
    const Explanation explanation = explain_importance(trained, *data, 0, context);
    finding += markup(", and {}.", reliance(explanation.views.back().importance));
    body += explanation_sections(explanation) + structure(model) +
            section("Pruning path", pruning_charts(trained, *data, context));
  } else {
    finding += markup(" from {}.", inputs);
    body +=
        structure(model) + footnote(data != nullptr ? "There are too few rows to judge what the model relies on."
                                                    : "Give the report data, and it shows what the model relies on.");
  }
  if (features > 0) body += section("Features", feature_chart(*pipeline->recipe()));
  return page(fmt::format("Trained on {} of {}", counted(trained.fingerprint.rows, "row"), inputs), finding, body);
}

}  // namespace winze
