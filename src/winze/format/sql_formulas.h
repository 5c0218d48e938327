#pragma once

#include "winze/format/sql_query.h"

namespace winze::sql {

// The table's columns and formulas over them, with the values that the library gives them: doubles, a category as its
// level's index, and NULL for missing. What is asked for twice is computed once.
class Formulas {
 public:
  explicit Formulas(Query& query) : query_(query) {}

  Value column(const ColumnSpec& spec);
  Value formula(const Formula& formula, const Schema& schema);

  // The one of `values` at the index `level`; 0 if that is missing.
  Value by_level(Value level, const std::vector<double>& values);

 private:
  Value shared_step(std::string_view pattern, const Values& operands);
  Value apply(Op op, const Values& operands);
  Value category(const ColumnSpec& spec);
  Value look_up(const Lookup& lookup, const Values& operands);
  Value rank(const Lookup& lookup, const Values& operands);

  Query& query_;
  std::multimap<std::string, std::pair<ColumnSpec, Value>> columns_;
  std::map<std::pair<std::string, Values>, Value> steps_;
  std::map<std::string, Value> constants_;
};

}  // namespace winze::sql
