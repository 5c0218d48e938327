#include "winze/data/table.h"

#include <algorithm>
#include <unordered_map>

#include "winze/base/text.h"

// New data in the names, types and levels of training.
namespace winze {
namespace {

Column recoded(const Column& column, const ColumnSpec& spec, const std::vector<double>& value_of_level) {
  std::vector<double> values = column.to_vector();
  for (double& value : values) {
    if (!std::isnan(value)) value = value_of_level[static_cast<std::size_t>(value)];
  }
  return {spec, std::move(values)};
}

Column conform_category(const Column& column, const ColumnSpec& spec) {
  Column given = column.as_category();
  if (given.spec().levels == spec.levels) return given;
  // Numbers match levels by value, so that 7 finds "007" and "7.0" when the text was lost on the way.
  std::unordered_map<double, double> level_of_number;
  if (column.type() == ColumnType::number) {
    for (std::size_t level = 0; level < spec.levels.size(); ++level) {
      if (const auto number = parse_number(spec.levels[level])) level_of_number.emplace(*number, level);
    }
  }
  std::vector<double> value_of_level;
  for (const std::string& text : given.spec().levels) {
    const auto level = std::lower_bound(spec.levels.begin(), spec.levels.end(), text);
    if (level != spec.levels.end() && *level == text) {
      value_of_level.push_back(static_cast<double>(level - spec.levels.begin()));
    } else {
      const auto by_value = level_of_number.find(parse_number(text).value_or(missing));
      value_of_level.push_back(by_value == level_of_number.end() ? missing : by_value->second);
    }
  }
  return recoded(given, spec, value_of_level);
}

Column conform_column(const Column& column, const ColumnSpec& spec) {
  if (spec.is_category()) return conform_category(column, spec);
  if (column.type() == spec.type) return column;
  if (column.is_category()) {
    std::vector<double> value_of_level;
    for (const std::string& text : column.spec().levels) {
      const auto number = parse_number(text);
      require(number && spec.type != ColumnType::date, R"(column "{}" must hold {}s, as in training; it has "{}")",
              spec.name, type_name(spec.type), text);
      value_of_level.push_back(*number);
    }
    return recoded(column, spec, value_of_level);
  }
  std::vector<double> values = column.to_vector();
  const bool mixes_dates = column.type() == ColumnType::date || spec.type == ColumnType::date;
  require(!mixes_dates || std::all_of(values.begin(), values.end(), [](double value) { return std::isnan(value); }),
          "column \"{}\" must hold {}s, as in training; it has {}s", spec.name, type_name(spec.type),
          type_name(column.type()));
  return {spec, std::move(values)};
}

}  // namespace

Table conform(const Table& table, const Schema& schema) {
  std::unordered_map<std::string_view, std::size_t> index_of;
  std::vector<Column> columns;
  columns.reserve(schema.size());
  for (std::size_t j = 0; j < schema.size(); ++j) {
    const std::string& name = schema[j].name;
    std::size_t source = j;
    if (j >= table.width() || table[j].name() != name) {
      for (std::size_t k = index_of.empty() ? 0 : table.width(); k < table.width(); ++k) {
        index_of.emplace(table[k].name(), k);
      }
      const auto found = index_of.find(name);
      source = found != index_of.end() ? found->second : table.index_of(name);
    }
    columns.push_back(conform_column(table[source], schema[j]));
  }
  return Table(std::move(columns), table.rows());
}

}  // namespace winze
