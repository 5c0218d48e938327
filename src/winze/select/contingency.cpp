#include "winze/select/contingency.h"

#include <algorithm>
#include <map>

#include "winze/base/distributions.h"
#include "winze/base/sort.h"

namespace winze {
namespace {

// What a row of `weight` rows is expected to show when its cells are drawn with these shares.
struct Chance {
  double information = 0;  // the sum over cells of n log(n / expected)
  double occupied = 0;
};

Chance by_chance(double weight, std::span<const double> totals, double total) {
  static const std::vector<double> logs = [] {
    std::vector<double> table(80);
    for (std::size_t n = 1; n < table.size(); ++n) table[n] = std::log(static_cast<double>(n));
    return table;
  }();
  const double draws = std::max(1.0, std::round(weight));
  Chance sum;
  Chance cell;
  double previous = 0;
  for (const double part : totals) {
    if (part == 0) continue;
    const double share = part / total;
    const double mean = draws * share;
    if (part != previous && (mean >= 15 || share > 1 - 1e-9)) {
      cell = {(1 - share) / 2 + (1 - share * share) / (12 * mean), 1};
    } else if (part != previous) {
      double probability = std::exp(draws * std::log1p(-share));
      cell = {-mean * std::log(mean), 1 - probability};
      for (std::size_t n = 1; n < logs.size() && (n < mean || probability > 1e-10); ++n) {
        probability *= (draws - n + 1) * share / (n * (1 - share));
        cell.information += probability * n * logs[n];
      }
    }
    previous = part;
    sum.information += cell.information;
    sum.occupied += cell.occupied;
  }
  return {sum.information * std::min(weight, 1.0), sum.occupied};
}

}  // namespace

Contingency::Contingency(const Cells& first, const Cells& second, std::span<const double> counts)
    : discrete_(first.discrete && second.discrete), first_totals_(first.count), second_totals_(second.count) {
  const std::size_t rows = first.codes.size();
  const auto key = [&](std::size_t row) { return first.codes[row] * second.count + second.codes[row]; };
  const auto add = [&](std::size_t cell, double weight) {
    entries_.push_back(
        {static_cast<std::uint32_t>(cell / second.count), static_cast<std::uint32_t>(cell % second.count), weight});
  };
  if (first.count * second.count <= 4 * rows) {
    std::vector<double> grid(first.count * second.count);
    for (std::size_t row = 0; row < rows; ++row) grid[key(row)] += counts.empty() ? 1 : counts[row];
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
      if (grid[cell] > 0) add(cell, grid[cell]);
    }
  } else {
    std::vector<double> keys(rows);
    for (std::size_t row = 0; row < rows; ++row) keys[row] = static_cast<double>(key(row));
    double last = -1;
    for (const Row row : sort_order(keys)) {
      if (keys[row] != last) add(key(row), 0);
      last = keys[row];
      entries_.back().weight += counts.empty() ? 1 : counts[row];
    }
  }
  for (const Entry& entry : entries_) {
    first_used_ += first_totals_[entry.first] == 0 ? 1 : 0;
    second_used_ += second_totals_[entry.second] == 0 ? 1 : 0;
    first_totals_[entry.first] += entry.weight;
    second_totals_[entry.second] += entry.weight;
    total_ += entry.weight;
  }
}

TestResult Contingency::chi_square() const {
  const double freedom = (first_used_ - 1) * (second_used_ - 1);
  if (freedom <= 0) return {0, 1};
  double statistic = 0;
  double expected_in_empty = total_;
  for (const Entry& entry : entries_) {
    const double expected = first_totals_[entry.first] * second_totals_[entry.second] / total_;
    statistic += (entry.weight - expected) * (entry.weight - expected) / expected;
    expected_in_empty -= expected;
  }
  if (static_cast<double>(entries_.size()) < first_used_ * second_used_) statistic += expected_in_empty;
  return {statistic, chi_square_tail(statistic, freedom), freedom};
}

TestResult Contingency::mutual_information() const {
  const double freedom = (first_used_ - 1) * (second_used_ - 1);
  if (freedom <= 0) return {0, 1};
  double information = 0;
  for (const Entry& entry : entries_) {
    information +=
        entry.weight * std::log(entry.weight * total_ / (first_totals_[entry.first] * second_totals_[entry.second]));
  }
  Chance chance;
  std::map<double, Chance> by_weight;
  for (const double weight : first_totals_) {
    if (weight == 0) continue;
    const auto [place, is_new] = by_weight.try_emplace(weight);
    if (is_new) place->second = by_chance(weight, second_totals_, total_);
    // Rows are drawn without replacement, so a large cell strays less than the binomial says.
    chance.information += place->second.information * (total_ - weight) / std::max(total_ - 1, 1.0);
    chance.occupied += place->second.occupied;
  }
  const double bias = std::max(chance.information, 1e-3);
  const double p_value = chi_square_tail(information / bias * freedom, freedom);
  // A strong dependence leaves cells empty, and empty cells add no bias.
  if (!discrete_) information -= bias * std::min(1.0, static_cast<double>(entries_.size()) / chance.occupied);
  return {std::max(0.0, information / total_), p_value, freedom};
}

}  // namespace winze
