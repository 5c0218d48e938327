#include "winze/discover/leaks.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/discover/relations.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

constexpr std::size_t fewest_rows = 50;
constexpr std::size_t checked_rows = 8'192;
constexpr std::size_t checked_columns = 10;

std::string warning(const std::string& what, const Dataset& data) {
  return fmt::format("{} gives the target \"{}\" away: a likely leak, unless it is known before the target is.", what,
                     data.target.name);
}

// In the order of `values`, missing ones last, the target hardly changes from one row to the next: a class keeps to
// a few runs, and a number to a smooth curve. Ties stay in the rows' random order, so they pass only if they agree.
bool determines_target(std::vector<double> values, const Dataset& data) {
  values.resize(std::min(values.size(), checked_rows));
  const std::size_t rows = values.size();
  if (rows < fewest_rows) return false;
  std::replace_if(
      values.begin(), values.end(), [](double value) { return std::isnan(value); }, std::numeric_limits<double>::max());
  const Rows order = sort_order(values);
  const bool classes = data.target.is_classification();
  const std::vector<double> y = classes ? data.y : ranks(std::span(data.y).first(rows));
  const auto distance = [&](Row a, Row b) {
    return classes ? static_cast<double>(y[a] != y[b]) : (y[a] - y[b]) * (y[a] - y[b]);
  };
  double between_neighbours = 0;
  double between_any = 0;
  std::vector<double> steps;  // where the value changes
  for (Row i = 1; i < rows; ++i) {
    const double step = distance(order[i - 1], order[i]);
    between_neighbours += step;
    between_any += distance(i - 1, i);
    if (values[order[i - 1]] != values[order[i]]) steps.push_back(step);
  }
  // A column of few values may change the target with each; any other only as often as there are classes.
  const bool few_values = steps.size() * 20 < rows;
  for (const double step : steps) between_neighbours -= few_values ? step : 0;
  if (classes && !few_values) between_neighbours -= static_cast<double>(data.target.outputs() - 1);
  constexpr double fewest_class_changes = 20;          // in a random order; a rarer class may keep together by chance
  const double share_left = classes ? 0.002 : 0.0002;  // ranks' distances are squared, so they get less room
  return (!classes || between_any >= fewest_class_changes) && between_neighbours < share_left * between_any;
}

bool column_leaks(std::size_t column, const Search& search) {
  return determines_target(search.data.table[column].to_vector(), search.data);
}

}  // namespace

std::vector<std::string> leaking_columns(const Search& search) {
  std::vector<std::size_t> columns = search.modelled;
  sort_highest_first(columns, [&](std::size_t column) { return search.columns[column].scores[0]; });
  columns.resize(std::min(columns.size(), checked_columns));
  std::vector<std::string> leaks;
  for (const std::size_t column : columns) {
    if (column_leaks(column, search))
      leaks.push_back(warning(fmt::format("Column \"{}\"", search.data.table[column].name()), search.data));
  }
  return leaks;
}

std::vector<std::string> leaking_relations(const Correlations& among, Scale scale, const Search& search) {
  constexpr std::size_t most_terms = 6;
  const Dataset& data = search.data;
  if (data.target.is_classification() || among.variables.empty() || data.rows() < fewest_rows) return {};
  const Variable target = make_variable(data, Column(ColumnSpec{}, data.y), data.table.width(), scale, among.rows);
  const auto relation = relate(target, among.with(target.standard, search.context), among, most_terms, data);
  if (!relation || relation->fit < 0.9999 || relation->right.size() < 2) return {};
  return {warning(to_text(relation->right_side(), data.table.schema()), data)};
}

std::vector<std::string> leaking_features(const std::vector<Feature>& features, const Search& search) {
  for (std::size_t i = 0; i < std::min<std::size_t>(3, features.size()); ++i) {
    const Formula& formula = unguarded(features[i].formula);
    const std::vector<std::size_t> columns = columns_of(formula);
    if (determines_target(evaluate(formula, search.data.table), search.data) &&
        std::none_of(columns.begin(), columns.end(),
                     [&](std::size_t column) { return column_leaks(column, search); })) {
      return {warning(to_label(formula, search.data.table.schema()), search.data)};
    }
  }
  return {};
}

}  // namespace winze
