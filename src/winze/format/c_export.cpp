#include <algorithm>

#include "winze/base/take.h"
#include "winze/base/text.h"
#include "winze/format/c_models.h"
#include "winze/format/export.h"
#include "winze/format/export_parts.h"
#include "winze/format/pattern.h"
#include "winze/formula/operators.h"
#include "winze/model/prediction_names.h"
#include "winze/pipeline/pipeline.h"

namespace winze {
namespace {

using namespace c;

constexpr std::string_view contract = R"(/* Written by winze. C99; link with the maths library.
 *
 *   {1}(const double *numbers, const char *const *texts, double *out);
 *
 * For column j of {0}_input_names, the function reads texts[j] if {0}_input_types[j] is "category",
 * and numbers[j] otherwise. A boolean is 0 or 1, a date is in seconds since 1970 (UTC), and text is UTF-8.
 * NaN, an infinity and a null pointer are missing values. `texts` may be null if there is no category.
 *
 * It writes {2}
 * It keeps no state, so any number of threads may call it at once.
 */
)";

// The statements of the public function, which compute from its `numbers` and `texts`.
class Statements {
 public:
  Statements(Source& source, const Schema& inputs) : source_(source) {
    for (const ColumnSpec& input : inputs) place_of_.emplace(input.name, place_of_.size());
  }

  std::string column(const ColumnSpec& spec) {
    const std::size_t place = place_of_.at(spec.name);
    if (!spec.is_category()) return variable(fmt::format("or_missing(numbers[{}])", place));
    const auto [levels, is_new] = level_tables_.try_emplace(spec.levels);
    if (is_new) levels->second = source_.texts(spec.levels);
    return variable(fmt::format("level_of(texts[{}], {}, {})", place, levels->second, spec.levels.size()));
  }

  std::string formula(const Formula& formula, const Schema& schema) {
    if (formula.op == Op::column) return column(schema[formula.column]);
    if (formula.op == Op::constant) return variable(number_literal(formula.constant));
    const std::size_t count = formula.lookup ? operands_read(*formula.lookup) : formula.operands.size();
    std::vector<std::string> operands;
    for (std::size_t i = 0; i < count; ++i) operands.push_back(this->formula(formula.operands[i], schema));
    if (formula.lookup) return look_up(*formula.lookup, operands);
    std::string code;
    scan_pattern(
        operator_info(formula.op).code.c, [&](std::string_view text) { code += text; },
        [&](std::size_t i) { code += operands[i]; });
    return variable(code);
  }

  void add(const std::string& statement) { text_ += "  " + statement + ";\n"; }
  const std::string& text() const { return text_; }

 private:
  std::string variable(const std::string& code) {
    const auto [entry, is_new] = variables_.try_emplace(code, fmt::format("v{}", variables_.size() + 1));
    if (is_new) add(fmt::format("const double {} = {}", entry->second, code));
    return entry->second;
  }

  std::string look_up(const Lookup& lookup, std::span<const std::string> operands) {
    const std::array tables{source_.numbers(lookup.keys), source_.numbers(lookup.values)};
    const std::string found = fmt::format("find_key((const double[]){{{}}}, {}, {}, {}), {}, {}",
                                          join(operands.first(lookup.key_width), ", "), lookup.key_width, tables[0],
                                          lookup.size(), tables[1], number_literal(lookup.fallback));
    return variable(lookup.statistic == Statistic::rank
                        ? fmt::format("rank_at({}, {}, {})", found, lookup.value_width, operands.back())
                        : fmt::format("value_at({})", found));
  }

  Source& source_;
  std::map<std::string, std::size_t> place_of_;
  std::map<std::vector<std::string>, std::string> level_tables_;
  std::map<std::string, std::string> variables_;
  std::string text_ = "  (void)numbers, (void)texts, (void)out;\n";
};

// A public list of strings, which ends with a null pointer.
std::string public_list(const std::string& name, const std::vector<std::string>& texts) {
  std::string list = fmt::format("\nconst char *const {}[] = {{\n", name);
  for (const std::string& text : texts) list += fmt::format("  {},\n", text_literal(text));
  return list + "  NULL,\n};\n";
}

struct Interface {
  const Schema& inputs;
  std::vector<std::string> outputs;
  std::string function;  // with its return type
  std::string_view result;
};

std::string whole_file(Source& source, const Statements& statements, const std::string& prefix, const Interface& face) {
  const auto is_word = [](char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; };
  require(!prefix.empty() && std::isalpha(static_cast<unsigned char>(prefix[0])) != 0 &&
              std::all_of(prefix.begin(), prefix.end(), is_word),
          "prefix must be a letter, then letters, digits or underscores; got \"{}\"", prefix);
  std::vector<std::string> names;
  std::vector<std::string> types;
  for (const ColumnSpec& input : face.inputs) {
    names.push_back(input.name);
    types.emplace_back(type_name(input.type));
  }
  source.define(fmt::format("{}(const double *numbers, const char *const *texts, double *out) {{\n{}}}\n",
                            face.function, statements.text()));
  return fmt::format(contract, prefix, face.function, face.result) + source.text() +
         fmt::format("\nconst int {0}_input_count = {1};\nconst int {0}_output_count = {2};\n", prefix, names.size(),
                     face.outputs.size()) +
         public_list(prefix + "_input_names", names) + public_list(prefix + "_input_types", types) +
         public_list(prefix + "_output_names", face.outputs);
}

}  // namespace

std::string to_c(const Recipe& recipe, const COptions& options, Context& context) {
  Source source;
  Statements statements(source, recipe.schema);
  std::vector<std::string> names;
  for (const Feature& feature : recipe.features) {
    context.check();
    statements.add(fmt::format("out[{}] = {}", names.size(), statements.formula(feature.formula, recipe.schema)));
    names.push_back(feature.name);
  }
  return whole_file(source, statements, options.prefix,
                    {recipe.schema, names, "void " + options.prefix + "_transform",
                     "each feature of the output names, or NaN where it is missing."});
}

std::string to_c(const Model& model, const COptions& options, Context& context) {
  Source source;
  Statements statements(source, model.schema());
  const Schema& inputs = model.schema();
  const std::vector<std::size_t> columns = all_positions(inner_model(model).schema().size());
  statements.add(fmt::format("double x[{}] = {{0}}", std::max<std::size_t>(columns.size(), 1)));
  // A statement for each of a thousand numbers would take seconds to compile.
  for (std::size_t begin = 0, end = 0; begin < inputs.size(); begin = end) {
    if (inputs[end++].is_category()) {
      statements.add(fmt::format("x[{}] = {}", begin, statements.column(inputs[begin])));
      continue;
    }
    while (end < inputs.size() && !inputs[end].is_category()) ++end;
    statements.add(fmt::format("for (int j = {}; j < {}; ++j) x[j] = or_missing(numbers[j])", begin, end));
  }
  if (const auto* pipeline = dynamic_cast<const Pipeline*>(&model)) {
    const Recipe& recipe = *pipeline->recipe();
    std::size_t place = inputs.size();
    for (const Feature& feature : recipe.features) {
      statements.add(fmt::format("x[{}] = {}", place++, statements.formula(feature.formula, recipe.schema)));
    }
  }
  statements.add(define_model(source, inner_model(model), columns, context) + "(x, out)");
  const TargetSpec& target = model.target();
  if (!target.is_classification()) {
    return whole_file(
        source, statements, options.prefix,
        {model.schema(), prediction_names(target), "void " + options.prefix + "_predict", "the prediction."});
  }
  statements.add(fmt::format("return likeliest(out, {})", target.outputs()));
  return whole_file(source, statements, options.prefix,
                    {model.schema(), target.classes, "int " + options.prefix + "_predict",
                     "the probability of each class of the output names, and returns the likeliest one's index."});
}

}  // namespace winze
