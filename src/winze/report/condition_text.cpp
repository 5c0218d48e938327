#include "winze/report/condition_text.h"

#include "winze/base/text.h"
#include "winze/data/calendar.h"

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

std::size_t letters_in(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string rounded_text(double value) {
  return std::abs(value) >= 1e5 ? number_text(std::round(value * 10) / 10) : fmt::format("{:.6g}", value);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    shown += code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return shown;
}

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

std::string aligned_text(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) widths.at(j) = std::max(widths.at(j), letters_in(row[j]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(widths[j] - letters_in(row[j]), ' ');
      line += "  " + (alignment[j] == '>' ? padding + row[j] : row[j] + padding);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace winze
