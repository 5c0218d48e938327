#pragma once

#include "winze/model/decision_list.h"
#include "winze/model/tree.h"

namespace winze {

// Such as `debt / income > 0.42` or `city in {Oslo, Rome} or missing`. `label` stands for the column.
std::string condition_text(const Condition& condition, const ColumnSpec& column, std::string_view label);

// The conditions of a rule, joined by "and". There is a label for each column.
std::string rule_text(const Rule& rule, const Schema& schema, std::span<const std::string> labels);

// What sends a row from `node` to its left child, or to its right one.
Condition branch_condition(const Tree& tree, const Node& node, const ColumnSpec& column, bool left);

}  // namespace winze
