#pragma once

#include "winze/format/sql_query.h"
#include "winze/model/decision_list.h"
#include "winze/model/tree.h"

// Trees and rules as CASE expressions. `columns` holds the value of each of the model's columns.
namespace winze::sql {

class Branches {
 public:
  explicit Branches(Query& query) : query_(query) {}

  // The one at `place` among the values of the row's leaf.
  Value leaf_value(const Tree& tree, std::size_t place, const Values& columns);

  Value probability(const DecisionList& list, std::size_t label, const Values& columns);

 private:
  struct Case;

  void add_branch(Case& choice, const std::string& condition, Value result);

  Query& query_;
  std::size_t count_ = 0;
};

}  // namespace winze::sql
