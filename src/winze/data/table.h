#pragma once

#include <optional>

#include "winze/base/context.h"
#include "winze/data/column.h"

namespace winze {

using Schema = std::vector<ColumnSpec>;

std::vector<std::string> column_names(const Schema& schema);

// Columns of one length. Immutable; a copy shares their memory.
class Table {
 public:
  Table() = default;
  // `rows` is needed only where there may be no column.
  explicit Table(std::vector<Column> columns, std::optional<std::size_t> rows = {});

  std::size_t rows() const { return rows_; }
  std::size_t width() const { return columns_.size(); }
  const Column& operator[](std::size_t column) const { return columns_[column]; }
  const std::vector<Column>& columns() const { return columns_; }
  std::vector<std::string> names() const;
  Schema schema() const;

  std::optional<std::size_t> find(std::string_view name) const;
  // An unknown name is an error that suggests the nearest.
  std::size_t index_of(std::string_view name) const;

  Table take(std::span<const Row> rows) const;  // a dense copy
  Table slice(std::size_t begin, std::size_t end) const;
  Table select(std::span<const std::size_t> columns) const;
  // These columns, then those of `more`.
  Table beside(const Table& more) const;

 private:
  std::vector<Column> columns_;
  std::size_t rows_ = 0;
};

// The same table with every column dense. Only views are copied.
Table dense(const Table& table, Context& context);

// The schema's columns, in its order and types. Columns are matched by name and categories by text; a level that the
// schema lacks becomes missing. A column that is absent, or cannot be read as its type, is an error that names it.
Table conform(const Table& table, const Schema& schema);

}  // namespace winze
