#pragma once

#include <array>
#include <memory>
#include <vector>

#include "winze/base/key_index.h"
#include "winze/data/table.h"
#include "winze/kernels/op.h"

namespace winze {

enum class Statistic {
  count,        // rows with the key
  target_mean,  // their mean target, or their share of one class
  mean,         // of the last operand over them
  deviation,    // its standard deviation
  rank,         // the share of the key's stored values that lie below the last operand
};

inline constexpr std::array<std::string_view, 5> statistic_names{"count", "target_mean", "mean", "deviation", "rank"};

// Whether it summarises an operand, beyond those that make the key.
inline bool has_subject(Statistic statistic) { return statistic >= Statistic::mean; }

inline constexpr std::size_t widest_key = 4;

// The keys of some rows: the values of each part.
using KeyParts = std::span<const double* const>;

// A statistic of the training rows, frozen as a table from keys to values. The first `key_width` operands of its
// formula make the key; `mean`, `deviation` and `rank` have one more, which only `rank` reads after fitting.
// A key that is not in the table, or has a missing part, gives `fallback`; so does `rank` of a missing value.
struct Lookup {
  Statistic statistic = Statistic::count;
  std::size_t key_width = 1;
  std::size_t value_width = 1;  // 1, except that `rank` stores ascending quantiles
  std::vector<double> keys;     // `key_width` to an entry; entries are distinct and ascending
  std::vector<double> values;   // `value_width` to an entry
  double fallback = missing;
  std::string label;  // for `target_mean` of three classes or more: the class
  KeyIndex index;     // of the entries, made by `lookup_formula`

  std::size_t size() const { return keys.size() / key_width; }
  // For each row of `parts`, the entry with that key, or `KeyIndex::absent`.
  void find(KeyParts parts, std::span<std::uint32_t> entries) const;
};

// An expression over the columns of a schema. A category's value is its level's index, and may only serve as a key.
struct Formula {
  Op op = Op::constant;
  std::size_t column = 0;  // for Op::column
  double constant = 0;     // for Op::constant
  std::vector<Formula> operands = {};
  std::shared_ptr<const Lookup> lookup = {};  // for Op::lookup

  bool operator==(const Formula& other) const;
};

Formula column_formula(std::size_t column);
Formula constant_formula(double value);
Formula lookup_formula(Lookup lookup, std::vector<Formula> operands);
Formula apply(Op op, Formula operand);
Formula apply(Op op, Formula left, Formula right);

inline Formula operator+(Formula a, Formula b) { return apply(Op::add, std::move(a), std::move(b)); }
inline Formula operator-(Formula a, Formula b) { return apply(Op::subtract, std::move(a), std::move(b)); }
inline Formula operator*(Formula a, Formula b) { return apply(Op::multiply, std::move(a), std::move(b)); }
inline Formula operator/(Formula a, Formula b) { return apply(Op::divide, std::move(a), std::move(b)); }

// `formula` held between `low` and `high`, and `fallback` where it is missing: always finite, as linear models need.
Formula guarded(Formula formula, double low, double high, double fallback);

// The formula inside such a guard, which is what people want to read; any other formula as it is.
const Formula& unguarded(const Formula& formula);

// Whether any node has this operator.
bool uses(const Formula& formula, Op op);

// Distinct and ascending.
std::vector<std::size_t> columns_of(const Formula& formula);

// The number of nodes: of equally good formulas, the smallest reads best.
std::size_t size_of(const Formula& formula);

// `formula` with column j replaced by `replacements[j]`.
Formula substitute(const Formula& formula, std::span<const Formula> replacements);

// Refuses a formula that is past a limit, or whose operands, columns or lookups do not fit `schema`.
void check_formula(const Formula& formula, const Schema& schema);

// For as many rows as `hashes` holds. Equal keys, -0 and 0 included, hash alike.
void hash_keys(KeyParts parts, std::span<std::uint64_t> hashes);

// Whether that row has `key`. It does not stop at the first difference, since that would be hard to predict.
inline bool has_key(KeyParts parts, std::size_t row, const double* key) {
  std::size_t differences = 0;
  for (std::size_t k = 0; k < parts.size(); ++k) differences += parts[k][row] != key[k] ? 1 : 0;
  return differences == 0;
}

}  // namespace winze
