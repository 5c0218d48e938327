#include <set>

#include "winze/base/text.h"
#include "winze/format/sql_models.h"
#include "winze/model/prediction_names.h"

namespace winze {
namespace {

using namespace sql;

// Collects the outputs, under names that the engine keeps whole and can tell apart.
class Outputs {
 public:
  Outputs(Query& query, const std::vector<std::string>& kept) : query_(query) {
    for (const std::string& name : kept) put(name, query.column(name));
  }

  void add(const std::string& name, Value value) {
    require(compared_name(name, query_.dialect()).size() == name.size(),
            "the output name \"{}\" is longer than the 63 bytes that PostgreSQL keeps", name);
    put(name, value);
  }

  std::string text() const { return query_.text(outputs_); }

 private:
  void put(const std::string& name, Value value) {
    require(names_.insert(name).second, "the query would have two columns named \"{}\"", name);
    outputs_.push_back({name, value});
  }

  const Query& query_;
  std::vector<Output> outputs_;
  std::set<std::string> names_;
};

std::string label_literal(const TargetSpec& target, const std::string& label, Dialect dialect) {
  if (target.label_type == ColumnType::boolean) return label == "true" ? "TRUE" : "FALSE";
  const auto is_number = [](const std::string& text) { return std::isfinite(parse_number(text).value_or(missing)); };
  if (target.label_type != ColumnType::number ||
      !std::all_of(target.classes.begin(), target.classes.end(), is_number)) {
    return text_literal(label, dialect);
  }
  const double number = parse_number(label).value_or(missing);
  const bool is_integer = number == std::floor(number) && std::abs(number) < 1e15;
  return is_integer ? number_text(number) : number_literal(number, dialect);
}

}  // namespace

std::string to_sql(const Recipe& recipe, const SqlOptions& options, Context& context) {
  Query query(options);
  Outputs outputs(query, options.keep.value_or(column_names(recipe.schema)));
  Formulas formulas(query);
  for (const Feature& feature : recipe.features) {
    context.check();
    outputs.add(feature.name, formulas.formula(feature.formula, recipe.schema));
  }
  return outputs.text();
}

std::string to_sql(const Model& model, const SqlOptions& options, Context& context) {
  Query query(options);
  Outputs outputs(query, options.keep.value_or(std::vector<std::string>{}));
  Models models(query, context);
  Values values = models.predict(model);
  const TargetSpec& target = model.target();
  if (target.is_classification()) {
    Values labels;
    for (const std::string& label : target.classes) {
      labels.push_back(query.literal(label_literal(target, label, options.dialect)));
    }
    values.insert(values.begin(), models.of_likeliest(values, labels));
  }
  const std::vector<std::string> names = prediction_names(target);
  for (std::size_t k = 0; k < names.size(); ++k) outputs.add(names[k], values[k]);
  return outputs.text();
}

}  // namespace winze
