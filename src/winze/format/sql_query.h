#pragma once

#include <map>

#include "winze/format/sql_dialect.h"

namespace winze::sql {

// Something that a query computes for each row.
using Value = std::size_t;
using Values = std::vector<Value>;

struct Output {
  std::string name;
  Value value;
};

// Steps on the rows of one table, written out as a chain of WITH stages. A step that is used once is written in place;
// one that is used again, or would nest too deep, becomes a column of a stage. So the text grows in proportion to the
// steps, and steps that no output needs are left out.
class Query {
 public:
  explicit Query(const SqlOptions& options);

  Dialect dialect() const { return dialect_; }
  const Engine& engine() const { return engine_of(dialect_); }
  std::string spell(double number) const { return number_literal(number, dialect_); }

  Value literal(std::string code);
  Value number(double value) { return literal(spell(value)); }
  Value column(const std::string& name);

  // `pattern` is one term, such as a call, a CASE or a sum in brackets; see pattern.h.
  Value step(std::string pattern, Values operands);

  // A step that may also read @.column1, @.column2, ... of the one of `rows` (a VALUES list) whose first columns equal
  // the first `keys` operands. They are NULL if there is no such row.
  Value join(std::string pattern, Values operands, std::size_t keys, std::string rows);

  // Makes `value` a column of a stage, so that what it reads need not be carried further.
  Value named(Value value);
  std::size_t named_count() const { return named_count_; }

  std::string text(const std::vector<Output>& outputs) const;

 private:
  enum class Kind { literal, column, step, join };

  struct Step {
    Kind kind;
    std::string code;
    Values operands = {};
    bool is_named = false;
    std::size_t nesting = 0;
    std::size_t keys = 0;
    std::string rows = {};
  };

  class Writer;

  Dialect dialect_;
  std::string table_;
  std::string prefix_ = "winze_";  // of the stages' names
  std::vector<Step> steps_;
  std::map<std::string, Value> columns_;
  std::size_t named_count_ = 0;
};

// Adds terms from left to right, as the library does, in runs that no engine finds too long or too wide.
class Sum {
 public:
  Sum(Query& query, Value first) : query_(&query), terms_{first}, named_before_(query.named_count()) {}

  void add(Value term);
  Value total();

 private:
  Query* query_;
  Values terms_;
  std::size_t named_before_;
};

// "$0, $1, $2" for 3 and ", ".
std::string operand_list(std::size_t count, std::string_view separator);

}  // namespace winze::sql
