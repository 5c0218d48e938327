#include "winze/discover/templates.h"

#include <algorithm>

#include "winze/base/random.h"
#include "winze/base/text.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

const std::vector<std::string>& operator_names() {
  static const std::vector<std::string> names{
      "difference",          "sum",          "product",         "ratio", "growth", "inverse_growth", "min", "max",
      "standard_difference", "standard_sum", "standard_product"};
  return names;
}

constexpr std::array usual_templates{"a + b - c",
                                     "a + b + c",
                                     "(a - b) / c",
                                     "(a + b) / c",
                                     "(a - b) * c",
                                     "(a + b) * c",
                                     "a * b / c",
                                     "a * b * c",
                                     "a * b - c",
                                     "a * b + c",
                                     "a / b - c",
                                     "a / b + c",
                                     "(a - b) / (c - b)",
                                     "(a / b - 1) / c",
                                     "(a / b - 1) * c",
                                     "(a / b) / (c / d)",
                                     "(a / b - 1) / (c / d - 1)",
                                     "(a - b) / (c - d)",
                                     "(a + b) / (c + d)",
                                     "(a - b) / (c + d)",
                                     "(a - b) * (c - d)",
                                     "a * b - c * d",
                                     "a * b + c * d",
                                     "a / b - c / d",
                                     "a / b + c / d",
                                     "a + b - c - d",
                                     "a + b + c - d",
                                     "(a - b) / (c * d)",
                                     "(a - b) * c / d",
                                     "(a + b) * c / d",
                                     "a * b * c / d",
                                     "(a + b - c) / d",
                                     "(a * b - c) / d",
                                     "sqrt((a - b)^2 + (c - d)^2)"};

const Schema& variables() {
  static const Schema schema{{"a"}, {"b"}, {"c"}, {"d"}};
  return schema;
}

// Two formulas that agree at these points, up to sign and inversion, are taken to be the same.
Table probe_points() {
  Random random{0, "template probes"};
  std::vector<Column> columns;
  for (const ColumnSpec& variable : variables()) {
    std::vector<double> values(16);
    for (double& value : values) value = 1 + 9 * random.uniform();
    columns.emplace_back(variable, std::move(values));
  }
  return Table(std::move(columns));
}

bool orders_rows_alike(const std::vector<double>& x, const std::vector<double>& y) {
  const auto agree = [&](double sign, bool inverted) {
    return std::equal(x.begin(), x.end(), y.begin(), [&](double a, double b) {
      return (std::isnan(a) && std::isnan(b)) || std::abs(a - sign * (inverted ? 1 / b : b)) <= 1e-9 * std::abs(a);
    });
  };
  return agree(1, false) || agree(-1, false) || agree(1, true) || agree(-1, true);
}

Formula in_order(const Formula& pattern, const std::array<std::size_t, 4>& order, std::span<const Formula> operands) {
  std::vector<Formula> placed;
  for (std::size_t variable = 0; variable < operands.size(); ++variable) placed.push_back(operands[order[variable]]);
  return substitute(pattern, placed);
}

bool is_name(const std::string& text) { return std::all_of(text.begin(), text.end(), is_word_byte); }

}  // namespace

Template::Template(const std::string& text) : pattern(parse_formula(text, variables())) {
  const std::vector<std::size_t> used = columns_of(pattern);
  arity = used.size();
  require(arity > 0 && used.back() + 1 == arity, "the template \"{}\" must use the variables a, b, c, d in that order",
          text);
  require(!uses(pattern, Op::lookup), "the template \"{}\" holds a statistic; add it to a recipe as a formula instead",
          text);

  static const Table probes = probe_points();
  std::vector<Formula> operands;
  operands.reserve(arity);
  for (const std::size_t variable : used) operands.push_back(column_formula(variable));
  std::vector<std::vector<double>> seen;
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  do {
    std::vector<double> values = evaluate(in_order(pattern, order, operands), probes);
    if (std::none_of(seen.begin(), seen.end(), [&](const auto& other) { return orders_rows_alike(values, other); })) {
      seen.push_back(std::move(values));
      orders.push_back(order);
    }
  } while (std::next_permutation(order.begin(), order.begin() + arity));
}

std::vector<Formula> Template::applied_to(std::span<const Formula> operands) const {
  std::vector<Formula> formulas;
  for (const auto& order : orders) formulas.push_back(in_order(pattern, order, operands));
  return formulas;
}

std::vector<Template> templates_for(const DiscoveryOptions& options, std::size_t arity) {
  static const std::vector<Template> usual(usual_templates.begin(), usual_templates.end());
  std::vector<Template> templates = options.operators ? std::vector<Template>{} : usual;
  const std::vector<std::string>& names = operator_names();
  for (const std::string& text : options.operators.value_or(std::vector<std::string>{})) {
    if (!is_name(text)) {
      templates.emplace_back(text);
    } else {
      require(std::find(names.begin(), names.end(), text) != names.end(),
              "operator \"{}\" is neither a template such as \"a / b\" nor one of {}", text, join(names, ", "));
    }
  }
  std::erase_if(templates, [&](const Template& form) { return form.arity != arity; });
  return templates;
}

bool allows_operator(const DiscoveryOptions& options, std::string_view name) {
  return !options.operators ||
         std::find(options.operators->begin(), options.operators->end(), name) != options.operators->end();
}

}  // namespace winze
