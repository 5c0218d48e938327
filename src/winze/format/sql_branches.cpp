#include "winze/format/sql_branches.h"

#include <algorithm>

#include "winze/base/text.h"

namespace winze::sql {
namespace {

// A condition on `value`, which is NULL, and so fails, where that is missing.
std::string is_among(const Query& query, const std::string& value, const std::vector<std::uint32_t>& levels) {
  if (levels.empty()) return value + " < 0";
  if (levels.size() == 1) return fmt::format("{} = {}", value, levels[0]);
  std::string list;
  for (const std::uint32_t level : levels) list += fmt::format("{}{}", list.empty() ? "" : ", ", level);
  // DuckDB turns each long IN into a join.
  if (query.dialect() == Dialect::duckdb) return fmt::format("list_contains([{}], CAST({} AS INTEGER))", list, value);
  return fmt::format("{} IN ({})", value, list);
}

std::string or_missing(const std::string& condition, const std::string& value, bool missing_passes) {
  return missing_passes ? fmt::format("({} OR {} IS NULL)", condition, value) : condition;
}

// SQLite searches all the constants that it has compared with for each new one, which takes minutes in a forest. It
// does not see a constant in this.
std::string threshold_of(const Query& query, const Node& node, const std::string& value) {
  const std::string threshold = query.spell(node.threshold);
  return query.dialect() == Dialect::sqlite ? fmt::format("ifnull({}, {})", threshold, value) : threshold;
}

std::string goes(const Query& query, const Tree& tree, const Node& node, const std::string& value, bool left) {
  const std::string known =
      node.level_set < 0
          ? fmt::format("{} {} {}", value, left ? "<=" : ">", threshold_of(query, node, value))
          : fmt::format("{}{}", left ? "" : "NOT ", is_among(query, value, tree.level_sets[node.level_set]));
  return or_missing(known, value, node.missing_left == left);
}

std::string holds(const Query& query, const Condition& condition, const std::string& value) {
  const Comparison comparison = condition.comparison;
  if (comparison == Comparison::none) return condition.or_missing ? value + " IS NULL" : "FALSE";
  if (comparison == Comparison::any) return condition.or_missing ? "TRUE" : value + " IS NOT NULL";
  const std::string known = comparison == Comparison::among
                                ? is_among(query, value, condition.levels)
                                : fmt::format("{} {} {}", value, comparison == Comparison::at_most ? "<=" : ">",
                                              query.spell(condition.threshold));
  return or_missing(known, value, condition.or_missing);
}

// What one of a tree's values looks like below a node.
struct Subtree {
  double value = missing;   // where all the leaves agree
  std::size_t nesting = 0;  // of its CASE; 0 where they agree
};

std::vector<Subtree> subtrees_of(const Tree& tree, std::size_t place) {
  std::vector<Subtree> subtrees(tree.nodes.size());
  for (std::size_t index = subtrees.size(); index-- > 0;) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) {
      subtrees[index].value = tree.values_at(index)[place];
    } else if (const Subtree left = subtrees[node.left], right = subtrees[node.right]; left.value == right.value) {
      subtrees[index] = left;
    } else {
      subtrees[index].nesting =
          std::max(std::min(left.nesting, right.nesting) + 1, std::max(left.nesting, right.nesting));
    }
  }
  return subtrees;
}

}  // namespace

struct Branches::Case {
  std::string pattern = "CASE";
  Values operands;

  std::string operand(Value value) {
    operands.push_back(value);
    return fmt::format("${}", operands.size() - 1);
  }

  Value ending_with(Query& query, double otherwise) {
    if (operands.empty()) return query.number(otherwise);
    return query.step(fmt::format("{} ELSE {} END", pattern, query.spell(otherwise)), std::move(operands));
  }
};

void Branches::add_branch(Case& choice, const std::string& condition, Value result) {
  const Engine& engine = query_.engine();
  if (++count_ > engine.most_branches) {
    fail("the query would have more than {} branches, which is too many for {}; export to C, or train a smaller model",
         with_commas(engine.most_branches), engine.name);
  }
  choice.pattern += fmt::format(" WHEN {} THEN {}", condition, choice.operand(result));
}

// A node's shallower side is nested in a THEN, and its deeper side carries on in the same CASE. So a tree of any depth
// nests no deeper than the logarithm of its leaves.
Value Branches::leaf_value(const Tree& tree, std::size_t place, const Values& columns) {
  const std::vector<Subtree> subtrees = subtrees_of(tree, place);
  const auto write = [&](const auto& self, std::size_t index) -> Value {
    Case choice;
    while (subtrees[index].nesting > 0) {
      const Node& node = tree.nodes[index];
      const bool left = subtrees[node.left].nesting <= subtrees[node.right].nesting;
      const std::string condition = goes(query_, tree, node, choice.operand(query_.named(columns[node.column])), left);
      add_branch(choice, condition, self(self, left ? node.left : node.right));
      index = left ? node.right : node.left;
    }
    return choice.ending_with(query_, subtrees[index].value);
  };
  return write(write, 0);
}

Value Branches::probability(const DecisionList& list, std::size_t label, const Values& columns) {
  Case choice;
  for (const Rule& rule : std::span(list.rules()).first(list.rules().size() - 1)) {
    std::vector<std::string> conditions;
    for (const Condition& condition : rule.conditions) {
      conditions.push_back(holds(query_, condition, choice.operand(query_.named(columns[condition.column]))));
    }
    add_branch(choice, join(conditions, " AND "), query_.number(rule.probabilities[label]));
  }
  return choice.ending_with(query_, list.rules().back().probabilities[label]);
}

}  // namespace winze::sql
