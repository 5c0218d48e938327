#include "winze/report/condition_text.h"

#include "winze/base/text.h"
#include "winze/data/calendar.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

std::vector<std::uint32_t> other_levels(const std::vector<std::uint32_t>& levels, const ColumnSpec& column) {
  const Rows all = all_rows(column.levels.size());
  std::vector<std::uint32_t> others;
  std::set_difference(all.begin(), all.end(), levels.begin(), levels.end(), std::back_inserter(others));
  return others;
}

// By whichever of the set and its complement is shorter.
std::string levels_text(const std::vector<std::uint32_t>& levels, const ColumnSpec& column) {
  const std::vector<std::uint32_t> others = other_levels(levels, column);
  if (others.empty()) return "is known";
  const bool negated = others.size() < levels.size();
  std::vector<std::string> texts;
  for (const std::uint32_t level : negated ? others : levels) texts.push_back(printable(column.levels.at(level)));
  if (texts.size() == 1) return fmt::format("{} {}", negated ? "is not" : "is", texts.front());
  return fmt::format("{} {{{}}}", negated ? "not in" : "in", join(texts, ", "));
}

std::string threshold_text(const Condition& condition, const ColumnSpec& column) {
  const bool above = condition.comparison == Comparison::above;
  if (column.type == ColumnType::boolean && condition.threshold >= 0 && condition.threshold < 1) {
    return above ? "is true" : "is false";
  }
  const bool is_date = column.type == ColumnType::date && calendar_time(condition.threshold);
  return (above ? "> " : "<= ") + (is_date ? iso_date(condition.threshold) : rounded_text(condition.threshold));
}

}  // namespace

std::string condition_text(const Condition& condition, const ColumnSpec& column, std::string_view label) {
  const std::string name = printable(label);
  if (condition.comparison == Comparison::none) return condition.or_missing ? name + " is missing" : "never";
  if (condition.comparison == Comparison::any) return condition.or_missing ? "always" : name + " is known";
  const std::string test = condition.comparison == Comparison::among ? levels_text(condition.levels, column)
                                                                     : threshold_text(condition, column);
  return condition.or_missing ? fmt::format("({} {} or missing)", name, test) : fmt::format("{} {}", name, test);
}

std::string rule_text(const Rule& rule, const Schema& schema, std::span<const std::string> labels) {
  std::vector<std::string> parts;
  parts.reserve(rule.conditions.size());
  for (const Condition& condition : rule.conditions) {
    parts.push_back(condition_text(condition, schema[condition.column], labels[condition.column]));
  }
  return join(parts, " and ");
}

Condition branch_condition(const Tree& tree, const Node& node, const ColumnSpec& column, bool left) {
  Condition condition{static_cast<std::size_t>(node.column), left ? Comparison::at_most : Comparison::above,
                      node.threshold};
  condition.or_missing = node.missing_left == left;
  if (node.level_set >= 0) {
    const std::vector<std::uint32_t>& levels = tree.level_sets[node.level_set];
    condition.levels = left ? levels : other_levels(levels, column);
    condition.comparison = condition.levels.empty() ? Comparison::none : Comparison::among;
  } else if (std::abs(node.threshold) >= std::numeric_limits<double>::max()) {
    condition.comparison = (node.threshold > 0) == left ? Comparison::any : Comparison::none;
  }
  return condition;
}

}  // namespace winze
