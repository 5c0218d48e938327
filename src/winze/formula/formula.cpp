#include "winze/formula/formula.h"

#include <algorithm>
#include <bit>

#include "winze/base/limits.h"
#include "winze/base/random.h"
#include "winze/base/statistics.h"
#include "winze/formula/operators.h"

namespace winze {
namespace {

void collect_columns(const Formula& formula, std::vector<std::size_t>& columns) {
  if (formula.op == Op::column) columns.push_back(formula.column);
  for (const Formula& operand : formula.operands) collect_columns(operand, columns);
}

bool is_with_constant(const Formula& formula, Op op) {
  return formula.op == op && formula.operands[1].op == Op::constant;
}

void check_lookup(const Lookup& lookup) {
  const std::size_t width = lookup.key_width;
  require(width >= 1 && width <= widest_key, "a statistic takes 1 to {} keys; got {}", widest_key, width);
  const bool ranks = lookup.statistic == Statistic::rank;
  require(lookup.value_width == 1 || (ranks && lookup.value_width > 0 && lookup.value_width <= 1'000),
          "a statistic cannot store {} values for each key", lookup.value_width);
  require(lookup.keys.size() % width == 0 && lookup.values.size() == lookup.size() * lookup.value_width,
          "a statistic has {} key parts but {} values", lookup.keys.size(), lookup.values.size());
  require(all_finite(lookup.keys) && all_finite(lookup.values) && !std::isinf(lookup.fallback),
          "a statistic holds a value that is not finite");
  for (std::size_t entry = 1; entry < lookup.size(); ++entry) {
    const double* key = &lookup.keys[entry * width];
    require(std::lexicographical_compare(key - width, key, key, key + width), "a statistic's keys are out of order");
  }
}

void check_key_levels(const Lookup& lookup, std::size_t part, const ColumnSpec& column) {
  for (std::size_t entry = 0; entry < lookup.size(); ++entry) {
    const double level = lookup.keys[entry * lookup.key_width + part];
    require(level >= 0 && level < static_cast<double>(column.levels.size()) && level == std::floor(level),
            "a statistic refers to level {} of column \"{}\", which has {}", level, column.name, column.levels.size());
  }
}

void check_node(const Formula& formula, const Schema& schema, bool is_key, std::size_t depth) {
  require(depth <= limits::formula_depth, "a formula is nested deeper than the limit of {}", limits::formula_depth);
  std::size_t expected = operator_info(formula.op).operands;
  std::size_t keys = 0;
  if (formula.op == Op::lookup) {
    require(formula.lookup != nullptr, "a statistic has no table");
    keys = formula.lookup->key_width;
    expected = keys + (has_subject(formula.lookup->statistic) ? 1 : 0);
  } else if (formula.op == Op::column) {
    require(formula.column < schema.size(), "a formula reads column {} of {}", formula.column + 1, schema.size());
    require(is_key || !schema[formula.column].is_category(),
            "column \"{0}\" is a category, so it can only be a key, as in count({0})", schema[formula.column].name);
  }
  require(std::isfinite(formula.constant), "a formula holds a constant that is not finite");
  require(formula.operands.size() == expected, "a step of a formula has {} operands instead of {}",
          formula.operands.size(), expected);
  for (std::size_t i = 0; i < expected; ++i) {
    const Formula& operand = formula.operands[i];
    check_node(operand, schema, i < keys, depth + 1);
    if (operand.op == Op::column && schema[operand.column].is_category()) {
      check_key_levels(*formula.lookup, i, schema[operand.column]);
    }
  }
}

}  // namespace

void hash_keys(KeyParts parts, std::span<std::uint64_t> hashes) {
  std::fill(hashes.begin(), hashes.end(), 0);
  for (const double* part : parts) {
    for (std::size_t row = 0; row < hashes.size(); ++row)
      hashes[row] = scramble(hashes[row] + std::bit_cast<std::uint64_t>(part[row] + 0.0) + 1);
  }
}

void Lookup::find(KeyParts parts, std::span<std::uint32_t> entries) const {
  std::vector<std::uint64_t> hashes(entries.size());
  hash_keys(parts, hashes);
  for (std::size_t row = 0; row < entries.size(); ++row)
    entries[row] =
        index.find(hashes[row], [&](std::size_t entry) { return has_key(parts, row, &keys[entry * key_width]); });
}

bool Formula::operator==(const Formula& other) const {
  if (op != other.op || column != other.column || constant != other.constant || operands != other.operands)
    return false;
  if (lookup == other.lookup) return true;
  // Two missing fallbacks are the same, though NaN equals nothing.
  return lookup && other.lookup && lookup->statistic == other.lookup->statistic && lookup->keys == other.lookup->keys &&
         lookup->values == other.lookup->values && lookup->label == other.lookup->label &&
         (lookup->fallback == other.lookup->fallback ||
          (std::isnan(lookup->fallback) && std::isnan(other.lookup->fallback)));
}

Formula column_formula(std::size_t column) { return {Op::column, column}; }

Formula constant_formula(double value) { return {Op::constant, 0, value}; }

Formula lookup_formula(Lookup lookup, std::vector<Formula> operands) {
  check_lookup(lookup);
  constexpr std::size_t slots_per_key = 8;  // each collision costs a mispredicted branch
  lookup.index = KeyIndex(lookup.size(), slots_per_key);
  const auto repeats = [](std::uint32_t /*earlier*/) { return false; };
  std::array<const double*, widest_key> parts{};
  for (std::size_t entry = 0; entry < lookup.size(); ++entry) {
    for (std::size_t k = 0; k < lookup.key_width; ++k) parts[k] = &lookup.keys[entry * lookup.key_width + k];
    std::uint64_t hash = 0;
    hash_keys({parts.data(), lookup.key_width}, {&hash, 1});
    lookup.index.insert(hash, repeats);
  }
  return {Op::lookup, 0, 0, std::move(operands), std::make_shared<const Lookup>(std::move(lookup))};
}

Formula apply(Op op, Formula operand) {
  Formula formula{op};
  formula.operands.push_back(std::move(operand));
  return formula;
}

Formula apply(Op op, Formula left, Formula right) {
  Formula formula{op};
  formula.operands.reserve(2);
  formula.operands.push_back(std::move(left));
  formula.operands.push_back(std::move(right));
  return formula;
}

Formula guarded(Formula formula, double low, double high, double fallback) {
  Formula held = apply(Op::min, apply(Op::max, std::move(formula), constant_formula(low)), constant_formula(high));
  return apply(Op::fill, std::move(held), constant_formula(fallback));
}

const Formula& unguarded(const Formula& formula) {
  const Formula* inner = &formula;
  for (const Op op : {Op::fill, Op::min, Op::max}) {
    if (!is_with_constant(*inner, op)) return formula;
    inner = &inner->operands.front();
  }
  return *inner;
}

bool uses(const Formula& formula, Op op) {
  return formula.op == op || std::any_of(formula.operands.begin(), formula.operands.end(),
                                         [&](const Formula& operand) { return uses(operand, op); });
}

std::vector<std::size_t> columns_of(const Formula& formula) {
  std::vector<std::size_t> columns;
  collect_columns(formula, columns);
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

std::size_t size_of(const Formula& formula) {
  std::size_t size = 1;
  for (const Formula& operand : formula.operands) size += size_of(operand);
  return size;
}

Formula substitute(const Formula& formula, std::span<const Formula> replacements) {
  if (formula.op == Op::column) return replacements[formula.column];
  Formula result{formula.op, 0, formula.constant, {}, formula.lookup};
  result.operands.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) result.operands.push_back(substitute(operand, replacements));
  return result;
}

void check_formula(const Formula& formula, const Schema& schema) {
  check_node(formula, schema, false, 1);
  const std::size_t size = size_of(formula);
  require(size <= limits::formula_nodes, "a formula has {} steps; the limit is {}", size, limits::formula_nodes);
}

}  // namespace winze
