#include "winze/report/model_text.h"

#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/metrics/metric.h"
#include "winze/model/committee.h"
#include "winze/model/linear.h"
#include "winze/model/prototype.h"
#include "winze/pipeline/pipeline.h"
#include "winze/report/condition_text.h"
#include "winze/report/plain_text.h"
#include "winze/report/tree_text.h"

namespace winze {
namespace {

using Labels = std::vector<std::string>;
using Cells = std::vector<std::vector<std::string>>;

std::size_t chosen_index(const ShowOptions& options, std::size_t count, std::string_view noun) {
  const auto index = static_cast<std::size_t>(options.tree.value_or(0));
  require(index < count, "there is no {} {}: the model has {}, counted from 0", noun, index, count);
  return index;
}

std::string rules_text(const DecisionList& model, const Labels& labels) {
  double total = 0;
  for (const Rule& rule : model.rules()) total += rule.cover;
  Cells rows{{"rows", "coverage", "precision", "rule"}};
  for (const Rule& rule : model.rules()) {
    const bool first = &rule == &model.rules().front();
    const std::string test = rule.conditions.empty() ? (first ? "always" : "else")
                                                     : fmt::format("{}if {} then", first ? "" : "else ",
                                                                   rule_text(rule, model.schema(), labels));
    rows.push_back({rounded_text(rule.cover), percent(rule.cover / total), percent(rule.precision),
                    test + " " + printable(model.target().classes[predicted_class(rule.probabilities)])});
  }
  return aligned_text(rows, ">>><");
}

// No ranking of columns: what training alone can tell favours noise with many values.
std::string ensemble_text(const TreeEnsemble& model, std::span<const std::string> features) {
  std::size_t splits = 0;
  std::vector<bool> used(model.schema().size());
  for (const Tree& tree : model.trees()) {
    for (const Node& node : tree.nodes) {
      if (node.is_leaf()) continue;
      used[node.column] = true;
      ++splits;
    }
  }
  std::string text = fmt::format("{} on {}.\n", counted(splits, "split"),
                                 counted(std::count(used.begin(), used.end(), true), "column"));
  for (const std::string& feature : features) text += fmt::format("  feature {}\n", printable(feature));
  return text;
}

// A number has one row; a category has one for each level.
void add_column_rows(Cells& rows, const ColumnSpec& column, const std::string& label,
                     FunctionRef<std::vector<double>(std::size_t)> values_at) {
  for (std::size_t level = 0; level < (column.is_category() ? column.levels.size() : 1); ++level) {
    const std::vector<double> values = values_at(level);
    if (std::all_of(values.begin(), values.end(), [](double value) { return value == 0; })) continue;
    rows.push_back({printable(column.is_category() ? label + " is " + column.levels[level] : label)});
    for (const double value : values) rows.back().push_back(rounded_text(value));
  }
}

Cells headed(Labels first, const Labels& classes) {
  for (const std::string& label : classes) first.push_back(printable(label));
  return {first};
}

std::string table_text(const Cells& rows) { return aligned_text(rows, "<" + std::string(rows[0].size() - 1, '>')); }

std::string weights_text(const LinearModel& model, const Labels& labels) {
  const TargetSpec& target = model.target();
  Cells rows = headed({"term"}, model.link() == Link::softmax    ? target.classes
                                : model.link() == Link::logistic ? Labels{"log odds of " + target.classes.back()}
                                                                 : Labels{"weight"});
  add_column_rows(rows, {}, "(intercept)", [&](std::size_t) { return model.intercepts(); });
  // First the columns that move a score most: a number by one standard deviation, a category by its largest weight.
  std::vector<double> effects;
  for (std::size_t j = 0; j < labels.size(); ++j) {
    double largest = 0;
    for (const double weight : model.terms()[j].weights.values) largest = std::max(largest, std::abs(weight));
    effects.push_back(largest * (model.schema()[j].is_category() ? 1 : model.terms()[j].spread));
  }
  for (const std::size_t j : highest_first(effects)) {
    add_column_rows(rows, model.schema()[j], labels[j], [&](std::size_t level) {
      const std::span<const double> weights = model.terms()[j].weights.row(level);
      return std::vector<double>(weights.begin(), weights.end());
    });
  }
  return table_text(rows);
}

std::string prototypes_text(const PrototypeModel& model, const Labels& labels) {
  Cells rows = headed({"column", "weight"}, model.target().classes);
  for (std::size_t j = 0; j < labels.size(); ++j) {
    const PrototypeTerm& term = model.terms()[j];
    add_column_rows(rows, model.schema()[j], labels[j], [&](std::size_t level) {
      std::vector<double> values{term.weight};
      for (std::size_t k = 0; k < term.centres.rows; ++k) values.push_back(term.centres(k, level));
      return values;
    });
  }
  return table_text(rows);
}

// The model to print, and what to call its columns: inside a pipeline, and inside a committee if one member is wanted.
struct Shown {
  const Model* model;
  Labels labels;
  ShowOptions options;
};

Shown shown_part(const Model& whole, ShowOptions options, bool wants_member) {
  validate(options);
  Shown shown{&inner_model(whole), column_labels(whole), options};
  const auto* committee = dynamic_cast<const Committee*>(shown.model);
  if (committee == nullptr || !wants_member) return shown;
  const Model& member = *committee->members()[chosen_index(options, committee->members().size(), "member")].model;
  std::map<std::string_view, std::string_view> label_of;
  for (std::size_t j = 0; j < shown.labels.size(); ++j) label_of[committee->schema()[j].name] = shown.labels[j];
  Labels labels;
  for (const ColumnSpec& column : member.schema()) labels.emplace_back(label_of[column.name]);
  return {&member, labels, {std::nullopt, options.max_depth}};
}

std::string ensemble_title(const TreeEnsemble& model) {
  constexpr std::array names{"", "Bagging", "Random forest", "AdaBoost", "Gradient boosting"};
  if (model.kind() != EnsembleKind::tree || model.trees().size() != 1) {
    return fmt::format("{} of {}", names.at(static_cast<std::size_t>(model.kind())),
                       counted(model.trees().size(), "tree"));
  }
  const std::size_t leaves = (model.trees().front().nodes.size() + 1) / 2;
  return fmt::format("Decision tree of {} {}", with_commas(leaves), leaves == 1 ? "leaf" : "leaves");
}

}  // namespace

std::string model_title(const Model& model) {
  const Model* inner = &inner_model(model);
  if (const auto* trees = dynamic_cast<const TreeEnsemble*>(inner)) return ensemble_title(*trees);
  if (const auto* list = dynamic_cast<const DecisionList*>(inner)) {
    return "Decision list of " + counted(list->rules().size() - 1, "rule");
  }
  if (const auto* committee = dynamic_cast<const Committee*>(inner)) {
    return "Bagging of " + counted(committee->members().size(), "model");
  }
  if (dynamic_cast<const PrototypeModel*>(inner) != nullptr) return "Nearest prototype";
  return dynamic_cast<const LinearModel*>(inner) != nullptr ? "Linear model" : "Model";
}

std::string model_text(const Model& model, const ShowOptions& options) {
  const Shown shown = shown_part(model, options, options.tree.has_value());
  if (const auto* trees = dynamic_cast<const TreeEnsemble*>(shown.model)) {
    if (trees->kind() != EnsembleKind::tree && !shown.options.tree) {
      return ensemble_text(*trees, std::span(shown.labels).subspan(model.schema().size()));
    }
    return tree_text(*trees, chosen_index(shown.options, trees->trees().size(), "tree"), shown.labels,
                     options.max_depth);
  }
  require(!shown.options.tree, "the model has no trees or members to choose from");
  if (const auto* list = dynamic_cast<const DecisionList*>(shown.model)) return rules_text(*list, shown.labels);
  if (const auto* linear = dynamic_cast<const LinearModel*>(shown.model)) return weights_text(*linear, shown.labels);
  if (const auto* near = dynamic_cast<const PrototypeModel*>(shown.model)) return prototypes_text(*near, shown.labels);
  Cells rows{{"member", "vote", "model"}};
  if (const auto* committee = dynamic_cast<const Committee*>(shown.model)) {
    for (const Member& member : committee->members()) {
      rows.push_back({with_commas(rows.size() - 1), percent(member.weight), model_title(*member.model)});
    }
  }
  return aligned_text(rows, ">><");
}

std::string model_graphviz(const Model& model, const ShowOptions& options) {
  const Shown shown = shown_part(model, options, true);
  if (const auto* list = dynamic_cast<const DecisionList*>(shown.model)) return list_graphviz(*list, shown.labels);
  const auto* trees = dynamic_cast<const TreeEnsemble*>(shown.model);
  require(trees != nullptr, "only trees and decision lists can be drawn");
  return tree_graphviz(*trees, chosen_index(shown.options, trees->trees().size(), "tree"), shown.labels,
                       options.max_depth);
}

}  // namespace winze
