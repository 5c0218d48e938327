#include "winze/data/table.h"

#include <algorithm>
#include <unordered_map>

#include "winze/base/limits.h"
#include "winze/base/text.h"

namespace winze {
namespace {

Column recoded(const Column& column, const ColumnSpec& spec, const std::vector<double>& value_of_level) {
  std::vector<double> values(column.size());
  column.read(0, values);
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
  std::vector<double> values(column.size());
  column.read(0, values);
  const bool mixes_dates = column.type() == ColumnType::date || spec.type == ColumnType::date;
  require(!mixes_dates || std::all_of(values.begin(), values.end(), [](double value) { return std::isnan(value); }),
          "column \"{}\" must hold {}s, as in training; it has {}s", spec.name, type_name(spec.type),
          type_name(column.type()));
  return {spec, std::move(values)};
}

}  // namespace

Table::Table(std::vector<Column> columns, std::optional<std::size_t> rows)
    : columns_(std::move(columns)), rows_(rows.value_or(columns_.empty() ? 0 : columns_.front().size())) {
  require(width() <= limits::columns, "the table has {} columns; the limit is {}", width(), limits::columns);
  require(rows_ <= limits::rows, "the table has {} rows; the limit is {}", rows_, limits::rows);
  for (const Column& column : columns_) {
    require(column.size() == rows_, "column \"{}\" has {} rows; the table has {}", column.name(), column.size(), rows_);
  }
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> names;
  for (const Column& column : columns_) names.push_back(column.name());
  return names;
}

Schema Table::schema() const {
  Schema schema;
  for (const Column& column : columns_) schema.push_back(column.spec());
  return schema;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
  for (std::size_t j = 0; j < width(); ++j) {
    if (columns_[j].name() == name) return j;
  }
  return std::nullopt;
}

std::size_t Table::index_of(std::string_view name) const {
  if (const auto index = find(name)) return *index;
  fail("the table has no column \"{}\"{}", name, suggestion(name, names()));
}

Table Table::take(std::span<const Row> rows) const {
  std::vector<Column> taken;
  for (const Column& column : columns_) taken.push_back(column.take(rows));
  return Table(std::move(taken), rows.size());
}

Table Table::slice(std::size_t begin, std::size_t end) const {
  std::vector<Column> parts;
  for (const Column& column : columns_) parts.push_back(column.slice(begin, end));
  return Table(std::move(parts), end - begin);
}

Table Table::select(std::span<const std::size_t> columns) const {
  std::vector<Column> selected;
  for (const std::size_t column : columns) selected.push_back(columns_.at(column));
  return Table(std::move(selected), rows_);
}

Table Table::beside(const Table& more) const {
  std::vector<Column> both = columns_;
  both.insert(both.end(), more.columns_.begin(), more.columns_.end());
  return Table(std::move(both), rows_);
}

Table dense(const Table& table, Context& context) {
  // A group of neighbouring columns shares the cache lines of a row-major array.
  constexpr std::size_t group = 8;
  constexpr std::size_t block = 512;
  std::vector<Column> columns = table.columns();
  context.for_blocks(table.width(), group, [&](std::size_t begin, std::size_t end) {
    std::vector<std::vector<double>> copies(end - begin);
    for (std::size_t j = begin; j < end; ++j) copies[j - begin].resize(table[j].is_dense() ? 0 : table.rows());
    for (std::size_t row = 0; row < table.rows(); row += block) {
      for (std::size_t j = begin; j < end; ++j) {
        if (table[j].is_dense()) continue;
        table[j].read(row, std::span(copies[j - begin]).subspan(row, std::min(block, table.rows() - row)));
      }
    }
    for (std::size_t j = begin; j < end; ++j) {
      if (!table[j].is_dense()) columns[j] = table[j].with_values(std::move(copies[j - begin]));
    }
  });
  return Table(std::move(columns), table.rows());
}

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
