#include "winze/data/table.h"

#include <algorithm>

#include "winze/base/limits.h"

namespace winze {

std::vector<std::string> column_names(const Schema& schema) {
  std::vector<std::string> names;
  names.reserve(schema.size());
  for (const ColumnSpec& column : schema) names.push_back(column.name);
  return names;
}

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

}  // namespace winze
