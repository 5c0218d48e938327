#include "winze/select/score_tester.h"

#include <algorithm>

#include "winze/base/distributions.h"
#include "winze/data/bins.h"
#include "winze/data/units.h"
#include "winze/kernels/dense.h"

namespace winze {

double Explained::p_value() const { return freedom > 0 ? chi_square_tail(statistic, freedom) : 1; }

ScoreTester::ScoreTester(const Dataset& data) : roots_(data.rows(), 1.0), by_unit_(all_rows(data.rows())) {
  // A sandwich statistic cannot exceed the number of units, so with few of them it could never show anything.
  constexpr std::size_t enough_units = 40;
  std::vector<std::uint32_t> units = inseparable_units(data);
  const std::size_t unit_count = count_units(units);
  weights_are_counts_ = data.weights.empty() || (unit_count < enough_units && counts_copies(data.weights));
  const double scale = weights_are_counts_ ? 1 : static_cast<double>(rows()) / data.total_weight();
  for (std::size_t row = 0; row < data.weights.size(); ++row) roots_[row] = std::sqrt(scale * data.weights[row]);
  total_ = dot(roots_, roots_);
  if (unit_count < enough_units || unit_count == rows()) return;
  units_ = std::move(units);
  std::stable_sort(by_unit_.begin(), by_unit_.end(), [&](Row a, Row b) { return units_[a] < units_[b]; });
}

Directions ScoreTester::constant() const {
  Directions basis;
  extend(basis, roots_);
  return basis;
}

void ScoreTester::remove(std::span<const Direction> basis, Direction& direction) {
  for (const Direction& known : basis) axpy(-dot(known, direction), known, direction);
}

bool ScoreTester::extend(Directions& basis, Direction direction) {
  const double before = dot(direction, direction);
  remove(basis, direction);
  const double after = dot(direction, direction);
  if (!(after > 1e-11 * before)) return false;
  rescale(0, 1 / std::sqrt(after), direction);
  basis.push_back(std::move(direction));
  return true;
}

Directions ScoreTester::components(const Directions& parts) const {
  Directions basis = constant();
  for (const Direction& part : parts) extend(basis, part);
  basis.erase(basis.begin());
  return basis;
}

// The sum of the squares of each unit's sum of terms. It may overwrite them.
double ScoreTester::sandwich(Direction& terms) const {
  if (units_.empty()) {
    if (weights_are_counts_ && total_ != static_cast<double>(rows())) {
      for (std::size_t row = 0; row < rows(); ++row) terms[row] /= roots_[row];
    }
    return dot(terms, terms);
  }
  Direction sums(units_[by_unit_.back()] + 1);
  for (std::size_t row = 0; row < rows(); ++row) sums[units_[row]] += terms[row];
  return dot(sums, sums);
}

Explained ScoreTester::test(std::span<const Direction> probes, std::span<const Direction> given,
                            Directions target) const {
  Explained evidence;
  const double spare = total_ - static_cast<double>(given.size());
  Direction terms(rows());
  for (Direction& residual : target) {
    remove(given, residual);
    const double left = dot(residual, residual);
    if (left < 1e-10 || spare < 1) continue;
    for (const Direction& probe : probes) {
      double classical = left / spare;
      if (!weights_are_counts_) {
        multiply(probe, roots_, terms);
        classical *= dot(terms, terms);
      }
      const double sum = dot(probe, residual);
      multiply(probe, residual, terms);
      evidence.statistic += sum * sum / std::max(classical, sandwich(terms));
      evidence.share += (sum * sum - classical) / static_cast<double>(target.size());
      ++evidence.freedom;
    }
  }
  return evidence;
}

Explained ScoreTester::test(const Cells& cells, const Directions& target) const {
  struct Cell {
    double weight = 0;
    double spread = 0;  // the variance of the sum, per unit of the target's
    double sum = 0;
    double sandwich = 0;
    double pending = 0;  // the terms of the latest unit
    std::uint32_t unit = 0;
  };
  Explained evidence;
  for (const Direction& component : target) {
    std::vector<Cell> table(cells.count);
    for (const Row row : by_unit_) {
      Cell& cell = table[cells.codes[row]];
      const double weight = roots_[row] * roots_[row];
      const double term = roots_[row] * component[row];
      cell.weight += weight;
      cell.spread += weights_are_counts_ ? weight : weight * weight;
      cell.sum += term;
      if (units_.empty()) {
        cell.sandwich += weights_are_counts_ ? component[row] * component[row] : term * term;
        continue;
      }
      if (cell.unit != units_[row]) {
        cell.sandwich += cell.pending * cell.pending;
        cell.pending = 0;
      }
      cell.unit = units_[row];
      cell.pending += term;
    }
    double used = 0;
    double explained = 0;
    double by_chance = 0;
    for (const Cell& cell : table) {
      if (cell.weight == 0) continue;
      const double sandwich = cell.sandwich + cell.pending * cell.pending;
      evidence.statistic += cell.sum * cell.sum / std::max(cell.spread / total_, sandwich);
      explained += cell.sum * cell.sum / cell.weight;
      by_chance += std::max(cell.spread / total_, sandwich) / cell.weight * (1 - cell.weight / total_);
      ++used;
    }
    evidence.freedom += used - 1;
    evidence.share += (explained - by_chance) / static_cast<double>(target.size());
  }
  return evidence;
}

}  // namespace winze
