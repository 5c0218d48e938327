#pragma once

#include "winze/data/dataset.h"
#include "winze/formula/formula.h"

namespace winze {

// The rows of a table, parted by the value of a key.
struct Grouping {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  std::size_t key_width = 1;
  std::vector<double> keys;                 // `key_width` to a group, in order of first appearance
  std::vector<std::uint32_t> group_of_row;  // `none` where part of the key is missing
  std::vector<std::uint32_t> sizes;

  // The size of the median row's group.
  std::size_t typical_size() const;
};

Grouping group_rows(std::span<const Formula> keys, const Table& table);

// A statistic of each group. Groups that are too small to store, or to store safely, have NaN.
struct GroupValues {
  std::size_t width = 1;
  std::vector<double> values;
  double fallback = missing;

  std::size_t stored() const;
  // For each row, its group's value or the fallback. Not for ranks.
  std::vector<double> by_row(const Grouping& grouping) const;
};

// `subject` is the operand that is summarised or, for a target mean, `target_values`. Counts take none.
GroupValues summarise(Statistic statistic, const Grouping& grouping, std::span<const double> subject,
                      const Dataset& data);

// The target as a number: its value, or whether it is the class `label` (with two classes, the second by default).
std::vector<double> target_values(const Dataset& data, const std::string& label);

// A statistic with no table yet.
Formula statistic_formula(Statistic statistic, std::vector<Formula> keys, std::optional<Formula> subject = {},
                          std::string label = "");

// `formula` with the table of each of its statistics taken from `data`.
Formula fit_statistics(const Formula& formula, const Dataset& data);

}  // namespace winze
