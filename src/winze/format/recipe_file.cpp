#include "winze/format/recipe_file.h"

#include "winze/base/limits.h"
#include "winze/base/safe_file.h"
#include "winze/formula/operators.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

// A formula in postfix order. A step's argument is a column's index or a constant's value; each lookup step takes the
// next table.
struct Postfix {
  std::vector<std::string> steps;
  std::vector<double> arguments;
  std::vector<const Lookup*> lookups;

  void add(const Formula& formula) {
    for (const Formula& operand : formula.operands) add(operand);
    steps.emplace_back(operator_info(formula.op).saved);
    arguments.push_back(formula.op == Op::column ? static_cast<double>(formula.column) : formula.constant);
    if (formula.lookup) lookups.push_back(formula.lookup.get());
  }
};

void write_lookup(JsonWriter& out, const Lookup& lookup) {
  out.object([&] {
    out.field("statistic", statistic_names[static_cast<std::size_t>(lookup.statistic)]);
    out.field("label", lookup.label);
    out.field("key_width", lookup.key_width);
    out.field("value_width", lookup.value_width);
    out.key("keys").long_list(lookup.keys);
    out.key("values").long_list(lookup.values);
    out.field("fallback", lookup.fallback);
  });
}

Lookup read_lookup(const JsonValue& json) {
  return {json["statistic"].choice<Statistic>(statistic_names),
          json["key_width"].count(),
          json["value_width"].count(),
          json["keys"].finite_numbers(),
          json["values"].finite_numbers(),
          json["fallback"].number(),
          json["label"].text()};
}

void write_formula(JsonWriter& out, const Formula& formula, const Schema& schema) {
  Postfix postfix;
  postfix.add(formula);
  out.object([&] {
    out.field("text", to_text(formula, schema));
    out.field("steps", postfix.steps);
    out.field("arguments", postfix.arguments);
    if (postfix.lookups.empty()) return;
    out.key("lookups").array([&] {
      for (const Lookup* lookup : postfix.lookups) write_lookup(out, *lookup);
    });
  });
}

std::vector<Formula> pop(std::vector<Formula>& stack, std::size_t count) {
  require(count <= stack.size(), "a step of a formula lacks its operands");
  std::vector<Formula> operands(std::make_move_iterator(stack.end() - count), std::make_move_iterator(stack.end()));
  stack.resize(stack.size() - count);
  return operands;
}

Formula read_formula(const JsonValue& json, const Schema& schema) {
  const std::vector<JsonValue> steps = json["steps"].items();
  const std::vector<JsonValue> arguments = json["arguments"].items();
  require(steps.size() <= limits::formula_nodes, "a formula has {} steps; the limit is {}", steps.size(),
          limits::formula_nodes);
  require(steps.size() == arguments.size(), "a formula has {} steps but {} arguments", steps.size(), arguments.size());
  const auto listed = json.find("lookups");
  const std::vector<JsonValue> lookups = listed ? listed->items() : std::vector<JsonValue>{};
  std::vector<std::string_view> names;
  for (const OperatorInfo& info : all_operators()) names.push_back(info.saved);

  std::vector<Formula> stack;
  std::size_t next_lookup = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Formula formula{steps[i].choice<Op>(names)};
    if (formula.op == Op::lookup) {
      require(next_lookup < lookups.size(), "a statistic has no table");
      Lookup lookup = read_lookup(lookups[next_lookup++]);
      std::vector<Formula> operands = pop(stack, lookup.key_width + (has_subject(lookup.statistic) ? 1 : 0));
      formula = lookup_formula(std::move(lookup), std::move(operands));
    } else {
      formula.operands = pop(stack, operator_info(formula.op).operands);
    }
    if (formula.op == Op::column) formula.column = arguments[i].index(schema.size());
    if (formula.op == Op::constant) formula.constant = arguments[i].finite();
    stack.push_back(std::move(formula));
  }
  require(stack.size() == 1 && next_lookup == lookups.size(), "a formula's steps do not make one value");
  check_formula(stack[0], schema);
  // Someone who edits the text must not be left believing that the feature changed.
  const std::string text = json["text"].text();
  require(text == to_text(stack[0], schema),
          "the formula \"{}\" does not match its steps; change a recipe with `winze add` and `winze remove`", text);
  return std::move(stack[0]);
}

std::optional<Evidence> read_evidence(const std::optional<JsonValue>& found) {
  if (!found) return {};
  const JsonValue& json = *found;
  return Evidence{json["loss"].text(),   json["model"].text(),         json["method"].text(),
                  json["rows"].count(),  json["loss_before"].number(), json["loss_after"].number(),
                  json["gain"].number(), json["low"].number(),         json["high"].number()};
}

}  // namespace

void write_evidence(JsonWriter& out, const std::optional<Evidence>& evidence) {
  if (!evidence) return out.null();
  const Evidence& found = *evidence;
  out.object([&] {
    out.field("loss", found.loss);
    out.field("model", found.model);
    out.field("method", found.method);
    out.field("rows", found.rows);
    out.field("loss_before", found.loss_before);
    out.field("loss_after", found.loss_after);
    out.field("gain", found.gain);
    out.field("low", found.low);
    out.field("high", found.high);
  });
}

void write_recipe(JsonWriter& out, const Recipe& recipe) {
  out.object([&] {
    out.key("features").array([&] {
      for (const Feature& feature : recipe.features) {
        out.object([&] {
          out.field("name", feature.name);
          out.field("family", feature.family);
          out.field("gain", feature.gain);
          if (feature.evidence) write_evidence(out.key("evidence"), feature.evidence);
          write_formula(out.key("formula"), feature.formula, recipe.schema);
        });
      }
    });
    write_evidence(out.key("evidence"), recipe.evidence);
    out.key("dependencies").array([&] {
      for (const Dependency& dependency : recipe.dependencies) {
        out.object([&] {
          write_formula(out.key("left"), dependency.left, recipe.schema);
          write_formula(out.key("right"), dependency.right, recipe.schema);
          out.field("fit", dependency.fit);
          out.field("differs_by_target", dependency.differs_by_target);
        });
      }
    });
    out.field("leaks", recipe.leaks);
    out.field("notes", recipe.notes);
    out.field("for_linear", recipe.for_linear);
    out.field("rows", recipe.rows);
    out.field("candidates", recipe.candidates);
    write_target(out.key("target"), recipe.target);
    write_schema(out.key("columns"), recipe.schema);
  });
}

Recipe read_recipe(const JsonValue& json) {
  Recipe recipe{read_schema(json["columns"]), read_target(json["target"])};
  for (const JsonValue& feature : json["features"].items()) {
    recipe.features.push_back({feature["name"].text(), read_formula(feature["formula"], recipe.schema),
                               feature["family"].text(), feature["gain"].finite(),
                               read_evidence(feature.find("evidence"))});
  }
  for (const JsonValue& dependency : json["dependencies"].items()) {
    recipe.dependencies.push_back({read_formula(dependency["left"], recipe.schema),
                                   read_formula(dependency["right"], recipe.schema), dependency["fit"].finite(),
                                   dependency["differs_by_target"].flag()});
  }
  recipe.evidence = read_evidence(json.find("evidence"));
  recipe.leaks = json["leaks"].texts();
  recipe.notes = json["notes"].texts();
  if (const auto for_linear = json.find("for_linear")) recipe.for_linear = for_linear->flag();
  recipe.rows = json["rows"].count();
  recipe.candidates = json["candidates"].count();
  check_recipe(recipe);
  return recipe;
}

JsonWriter recipe_document(const Recipe& recipe, JsonWriter writer) {
  return saved(std::move(writer), SavedKind::recipe, [&](JsonWriter& out) { write_recipe(out, recipe); });
}

std::string recipe_to_json(const Recipe& recipe) { return recipe_document(recipe, JsonWriter()).text(); }

Recipe recipe_from_file(const SavedFile& file) {
  Recipe recipe;
  file.read(SavedKind::recipe, [&](const JsonValue& json) { recipe = read_recipe(json); });
  return recipe;
}

Recipe recipe_from_json(std::string_view text, std::string_view name) {
  return recipe_from_file(SavedFile(text, name));
}

Recipe load_recipe(const std::string& path) { return recipe_from_json(read_file(path), path); }

}  // namespace winze
