#include "winze/format/model_parts.h"

#include <unordered_map>

#include "winze/format/tree_parts.h"
#include "winze/model/committee.h"
#include "winze/model/decision_list.h"
#include "winze/model/linear.h"
#include "winze/model/prototype.h"
#include "winze/model/tree_ensemble.h"

namespace winze {
namespace {

template <std::size_t count>
using Names = std::array<std::string_view, count>;

enum class ModelType { trees, list, linear, prototype, committee };

constexpr Names<5> type_names{"trees", "list", "linear", "prototype", "committee"};
constexpr Names<5> ensemble_names{"tree", "bagging", "forest", "adaboost", "boosting"};
constexpr Names<3> link_names{"identity", "logistic", "softmax"};
constexpr Names<5> comparison_names{"at_most", "above", "among", "none", "any"};

template <class Enum>
std::string_view name_in(std::span<const std::string_view> names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

template <class Item, class Write>
void write_objects(JsonWriter& out, const char* key, const std::vector<Item>& items, const Write& write_fields) {
  out.key(key).array([&] {
    for (const Item& item : items) out.object([&] { write_fields(item); });
  });
}

template <class Read>
auto read_each(const JsonValue& list, const Read& read) {
  std::vector<decltype(read(list))> items;
  for (const JsonValue& item : list.items()) items.push_back(read(item));
  return items;
}

// The models check that the shape is the one they need.
Matrix matrix_of(std::size_t rows, std::size_t columns, std::vector<double> values) {
  Matrix matrix;
  matrix.rows = rows;
  matrix.columns = columns;
  matrix.values = std::move(values);
  return matrix;
}

void write_fields(JsonWriter& out, const TreeEnsemble& model) {
  out.field("ensemble", name_in(ensemble_names, model.kind()));
  out.field("link", name_in(link_names, model.link()));
  out.field("base", model.base());
  out.key("trees").items(model.trees().size(),
                         [&](JsonWriter& part, std::size_t i) { write_tree(part, model.trees()[i]); });
}

ModelPtr read_trees(const JsonValue& json, const Schema& schema, const TargetSpec& target) {
  return std::make_shared<TreeEnsemble>(schema, target, json["ensemble"].choice<EnsembleKind>(ensemble_names),
                                        read_each(json["trees"], read_tree), json["base"].finite_numbers(),
                                        json["link"].choice<Link>(link_names));
}

void write_fields(JsonWriter& out, const DecisionList& model) {
  write_objects(out, "rules", model.rules(), [&](const Rule& rule) {
    write_objects(out, "conditions", rule.conditions, [&](const Condition& condition) {
      out.field("column", condition.column);
      out.field("comparison", name_in(comparison_names, condition.comparison));
      if (condition.comparison <= Comparison::above) out.field("threshold", condition.threshold);
      if (condition.comparison == Comparison::among) out.field("levels", condition.levels);
      out.field("or_missing", condition.or_missing);
    });
    out.field("probabilities", rule.probabilities);
    out.field("cover", rule.cover);
    out.field("precision", rule.precision);
  });
}

Condition read_condition(const JsonValue& json) {
  Condition condition{json["column"].count(), json["comparison"].choice<Comparison>(comparison_names)};
  if (condition.comparison <= Comparison::above) condition.threshold = json["threshold"].finite();
  if (condition.comparison == Comparison::among) condition.levels = json["levels"].indices();
  condition.or_missing = json["or_missing"].flag();
  return condition;
}

ModelPtr read_list(const JsonValue& json, const Schema& schema, const TargetSpec& target) {
  return std::make_shared<DecisionList>(schema, target, read_each(json["rules"], [](const JsonValue& rule) {
                                          return Rule{read_each(rule["conditions"], read_condition),
                                                      rule["probabilities"].finite_numbers(), rule["cover"].finite(),
                                                      rule["precision"].finite()};
                                        }));
}

void write_fields(JsonWriter& out, const LinearModel& model) {
  out.field("link", name_in(link_names, model.link()));
  out.field("intercepts", model.intercepts());
  write_objects(out, "terms", model.terms(), [&](const LinearTerm& term) {
    out.key("weights").long_list(term.weights.values);
    out.field("fill", term.fill);
    out.field("spread", term.spread);
  });
}

ModelPtr read_linear(const JsonValue& json, const Schema& schema, const TargetSpec& target) {
  const auto read_term = [&](const JsonValue& term) {
    const std::vector<double> weights = term["weights"].finite_numbers();
    return LinearTerm{matrix_of(weights.size() / target.scores(), target.scores(), weights), term["fill"].finite(),
                      term["spread"].finite()};
  };
  return std::make_shared<LinearModel>(schema, target, read_each(json["terms"], read_term),
                                       json["intercepts"].finite_numbers(), json["link"].choice<Link>(link_names));
}

void write_fields(JsonWriter& out, const PrototypeModel& model) {
  out.field("sharpness", model.sharpness());
  write_objects(out, "terms", model.terms(), [&](const PrototypeTerm& term) {
    out.key("centres").long_list(term.centres.values);
    out.field("weight", term.weight);
    out.field("scale", term.scale);
  });
}

ModelPtr read_prototype(const JsonValue& json, const Schema& schema, const TargetSpec& target) {
  const auto read_term = [&](const JsonValue& term) {
    const std::vector<double> centres = term["centres"].finite_numbers();
    return PrototypeTerm{matrix_of(target.outputs(), centres.size() / target.outputs(), centres),
                         term["weight"].finite(), term["scale"].finite()};
  };
  return std::make_shared<PrototypeModel>(schema, target, read_each(json["terms"], read_term),
                                          json["sharpness"].finite());
}

void write_fields(JsonWriter& out, const Committee& model) {
  std::unordered_map<std::string_view, std::uint32_t> index_of;
  for (const ColumnSpec& column : model.schema()) index_of.emplace(column.name, index_of.size());
  out.field("counts_votes", model.counts_votes());
  write_objects(out, "members", model.members(), [&](const Member& member) {
    std::vector<std::uint32_t> columns;
    for (const ColumnSpec& column : member.model->schema()) columns.push_back(index_of.at(column.name));
    out.field("weight", member.weight);
    out.field("columns", columns);
    write_parameters(out.key("parameters"), *member.model);
  });
}

ModelPtr read_committee(const JsonValue& json, const Schema& schema, const TargetSpec& target) {
  const auto read_member = [&](const JsonValue& member) {
    const std::vector<JsonValue> columns = member["columns"].items();
    require(columns.size() <= schema.size(), "a member has more columns than its committee");
    Schema own;
    for (const JsonValue& column : columns) own.push_back(schema[column.index(schema.size())]);
    return Member{read_parameters(member["parameters"], own, target), member["weight"].finite()};
  };
  return std::make_shared<Committee>(schema, target, read_each(json["members"], read_member),
                                     json["counts_votes"].flag());
}

template <class Kind>
bool write_as(JsonWriter& out, const Model& model, ModelType type) {
  const auto* cast = dynamic_cast<const Kind*>(&model);
  if (cast == nullptr) return false;
  out.object([&] {
    out.field("type", name_in(type_names, type));
    write_fields(out, *cast);
  });
  return true;
}

}  // namespace

void write_parameters(JsonWriter& out, const Model& model) {
  require(write_as<TreeEnsemble>(out, model, ModelType::trees) || write_as<DecisionList>(out, model, ModelType::list) ||
              write_as<LinearModel>(out, model, ModelType::linear) ||
              write_as<PrototypeModel>(out, model, ModelType::prototype) ||
              write_as<Committee>(out, model, ModelType::committee),
          "a model of this kind cannot be saved");
}

ModelPtr read_parameters(const JsonValue& json, const Schema& schema, const TargetSpec& target) {
  constexpr std::array readers{read_trees, read_list, read_linear, read_prototype, read_committee};
  return readers.at(json["type"].choice<std::size_t>(type_names))(json, schema, target);
}

}  // namespace winze
