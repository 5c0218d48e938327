#pragma once

#include "winze/format/export.h"

// Where the engines differ, apart from the operators. A pattern has $0 for its operand, and is one term.
namespace winze::sql {

struct Engine {
  std::string_view name;
  std::size_t most_columns;     // in one SELECT
  std::size_t deepest_nesting;  // of steps in one expression
  std::size_t most_branches;    // of trees and rules, past which planning takes minutes or many gigabytes
  std::string_view fence;       // keeps the planner from copying a stage's expressions into each of their uses
  std::string_view real;        // the type of a double
  std::string_view greatest;
  std::string_view least;
  // From a column of the table, of any type that suits; NULL for what the library takes as missing.
  std::string_view read_number;
  std::string_view read_boolean;
  std::string_view read_date;  // in seconds since 1970
  std::string_view read_text;
  std::string_view read_if_numeric;  // NULL unless the database holds the value as a number
  std::string_view time;             // from seconds since 1970, for a date part's operator
  std::string_view is_nan;           // a condition on a sum that may hold infinities of both signs
};

const Engine& engine_of(Dialect dialect);

// A double that the engine reads back exactly; NaN is NULL.
std::string number_literal(double value, Dialect dialect);
std::string text_literal(std::string_view text, Dialect dialect);
std::string identifier(std::string_view name);

// `name` as the engine tells it from others: DuckDB and SQLite ignore case, and PostgreSQL keeps 63 bytes.
std::string compared_name(std::string name, Dialect dialect);

}  // namespace winze::sql
