#include "winze/format/sql_formulas.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/format/export_parts.h"
#include "winze/format/pattern.h"
#include "winze/formula/operators.h"

namespace winze::sql {
namespace {

// A CASE tries its branches in turn, so a larger table is joined.
constexpr std::size_t longest_case = 32;

std::string_view code_of(Op op, Dialect dialect) {
  const OperatorCode& code = operator_info(op).code;
  return dialect == Dialect::duckdb ? code.duckdb : dialect == Dialect::sqlite ? code.sqlite : code.postgresql;
}

// The rows of a VALUES list: each entry's key, then its values in ascending order.
std::string rows_of(const Lookup& lookup, const Query& query) {
  std::string rows;
  for (std::size_t entry = 0; entry < lookup.size(); ++entry) {
    const auto key = std::span(lookup.keys).subspan(entry * lookup.key_width, lookup.key_width);
    const auto values = std::span(lookup.values).subspan(entry * lookup.value_width, lookup.value_width);
    std::vector<double> cells(key.begin(), key.end());
    cells.insert(cells.end(), values.begin(), values.end());
    std::sort(cells.begin() + std::ssize(key), cells.end());
    rows += entry == 0 ? "(" : ",\n  (";
    for (std::size_t j = 0; j < cells.size(); ++j) rows += (j == 0 ? "" : ", ") + query.spell(cells[j]);
    rows += ')';
  }
  return rows;
}

// The level that each number stands for, where the database holds a category as numbers. SQLite has no booleans.
Lookup levels_of_numbers(const ColumnSpec& spec) {
  std::map<double, double> level_of;
  std::vector<double> numbers;
  for (const std::string& level : spec.levels) {
    if (const auto number = parse_number(level); number && std::isfinite(*number)) numbers.push_back(*number);
  }
  const Table levels = conform(Table({Column({spec.name}, numbers)}), {spec});
  for (std::size_t i = 0; i < numbers.size(); ++i) level_of.emplace(numbers[i], levels[0][i]);
  for (std::size_t level = 0; level < spec.levels.size(); ++level) {
    const std::string& text = spec.levels[level];
    if (text == "false" || text == "true") level_of.emplace(text == "true" ? 1 : 0, level);
  }
  Lookup lookup;
  for (const auto& [number, level] : level_of) {
    lookup.keys.push_back(number);
    lookup.values.push_back(level);
  }
  return lookup;
}

Value level_of_text(Query& query, Value text, const std::vector<std::string>& levels) {
  if (levels.empty()) return query.number(missing);
  if (levels.size() > longest_case) {
    std::string rows;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      rows += fmt::format("{}({}, {})", level == 0 ? "" : ",\n  ", text_literal(levels[level], query.dialect()),
                          query.spell(static_cast<double>(level)));
    }
    return query.join("@.column2", {text}, 1, std::move(rows));
  }
  std::string pattern = "CASE $0";
  Values operands{query.named(text)};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    pattern += fmt::format(" WHEN ${} THEN {}", operands.size(), query.spell(static_cast<double>(level)));
    operands.push_back(query.literal(text_literal(levels[level], query.dialect())));
  }
  return query.step(pattern + " END", operands);
}

// `outer` with `inner`, which has the same operand, in place of that operand.
std::string composed(std::string_view outer, std::string_view inner) {
  std::string pattern;
  scan_pattern(
      outer, [&](std::string_view code) { pattern += code; }, [&](std::size_t) { pattern += inner; });
  return pattern;
}

}  // namespace

Value Formulas::shared_step(std::string_view pattern, const Values& operands) {
  const auto [entry, is_new] = steps_.try_emplace({std::string(pattern), operands});
  if (is_new) entry->second = query_.step(std::string(pattern), operands);
  return entry->second;
}

Value Formulas::category(const ColumnSpec& spec) {
  const Value raw = query_.column(spec.name);
  const Value by_text = level_of_text(query_, shared_step(query_.engine().read_text, {raw}), spec.levels);
  const Lookup numbers = levels_of_numbers(spec);
  if (numbers.keys.empty()) return by_text;
  return apply(Op::fill, {look_up(numbers, {shared_step(query_.engine().read_if_numeric, {raw})}), by_text});
}

Value Formulas::column(const ColumnSpec& spec) {
  for (auto [known, end] = columns_.equal_range(spec.name); known != end; ++known) {
    if (known->second.first == spec) return known->second.second;
  }
  const Engine& engine = query_.engine();
  const std::string_view read = spec.type == ColumnType::date      ? engine.read_date
                                : spec.type == ColumnType::boolean ? engine.read_boolean
                                                                   : engine.read_number;
  const Value value = spec.is_category() ? category(spec) : shared_step(read, {query_.column(spec.name)});
  columns_.emplace(spec.name, std::pair(spec, value));
  return query_.named(value);
}

Value Formulas::apply(Op op, const Values& operands) {
  const std::string_view code = code_of(op, query_.dialect());
  if (op < Op::year) return shared_step(code, operands);
  // The years 1 to 9999.
  return shared_step(fmt::format("CASE WHEN $0 >= -62135596800 AND $0 < 253402300800 THEN CAST({} AS {}) END",
                                 composed(code, query_.engine().time), query_.engine().real),
                     operands);
}

Value Formulas::rank(const Lookup& lookup, const Values& operands) {
  const std::size_t subject = lookup.key_width;
  std::string pattern = "CASE";
  for (std::size_t below = 0; below < lookup.value_width; ++below) {
    pattern += fmt::format(" WHEN ${} <= @.column{} THEN {}", subject, lookup.key_width + below + 1,
                           query_.spell(static_cast<double>(below) / static_cast<double>(lookup.value_width)));
  }
  pattern += fmt::format(" WHEN ${} > @.column{} THEN {} ELSE {} END", subject, lookup.key_width + lookup.value_width,
                         query_.spell(1), query_.spell(lookup.fallback));
  return query_.join(std::move(pattern), operands, lookup.key_width, rows_of(lookup, query_));
}

Value Formulas::look_up(const Lookup& lookup, const Values& operands) {
  if (lookup.keys.empty()) return query_.number(lookup.fallback);
  if (lookup.statistic == Statistic::rank) return rank(lookup, operands);
  const std::string fallback = query_.spell(lookup.fallback);
  if (lookup.size() > longest_case) {
    return query_.join(fmt::format("coalesce(@.column{}, {})", lookup.key_width + 1, fallback), operands,
                       lookup.key_width, rows_of(lookup, query_));
  }
  std::string pattern = "CASE";
  for (std::size_t entry = 0; entry < lookup.size(); ++entry) {
    for (std::size_t k = 0; k < lookup.key_width; ++k) {
      pattern += fmt::format(" {} ${} = {}", k == 0 ? "WHEN" : "AND", k,
                             query_.spell(lookup.keys[entry * lookup.key_width + k]));
    }
    pattern += " THEN " + query_.spell(lookup.values[entry]);
  }
  return shared_step(fmt::format("{} ELSE {} END", pattern, fallback), operands);
}

Value Formulas::by_level(Value level, const std::vector<double>& values) {
  Lookup lookup;
  lookup.fallback = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] == 0) continue;
    lookup.keys.push_back(static_cast<double>(index));
    lookup.values.push_back(values[index]);
  }
  return look_up(lookup, {level});
}

Value Formulas::formula(const Formula& formula, const Schema& schema) {
  if (formula.op == Op::column) return column(schema[formula.column]);
  if (formula.op == Op::constant) {
    const auto [entry, is_new] = constants_.try_emplace(query_.spell(formula.constant));
    if (is_new) entry->second = query_.literal(entry->first);
    return entry->second;
  }
  const std::size_t count = formula.lookup ? operands_read(*formula.lookup) : formula.operands.size();
  Values operands;
  for (std::size_t i = 0; i < count; ++i) operands.push_back(this->formula(formula.operands[i], schema));
  if (formula.lookup) return look_up(*formula.lookup, operands);
  const bool squares = formula.op == Op::power && formula.operands[1] == constant_formula(2);
  return squares ? apply(Op::multiply, {operands[0], operands[0]}) : apply(formula.op, operands);
}

}  // namespace winze::sql
