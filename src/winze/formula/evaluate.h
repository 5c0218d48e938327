#pragma once

#include "winze/formula/formula.h"

namespace winze {

// Fills `out` with the formula's value on the rows from `first_row` on. `table` has the formula's schema.
void evaluate(const Formula& formula, const Table& table, std::size_t first_row, std::span<double> out);

// Evaluates many formulas on a few hundred rows at a time, reading each column of a view once for them all.
class BlockEvaluator {
 public:
  static constexpr std::size_t most_rows = 512;

  explicit BlockEvaluator(const Table& table) : table_(table) {}

  void move_to(std::size_t first_row, std::size_t rows);
  void evaluate(const Formula& formula, double* out);

 private:
  const double* values_of(const Formula& formula, double* room);
  const double* column_values(std::size_t column);
  void look_up(const Formula& formula, double* out);

  struct Copy {
    std::size_t column;
    std::vector<double> values;
  };

  const Table& table_;
  std::size_t first_row_ = 0;
  std::size_t count_ = 0;
  std::vector<Copy> copies_;
  std::size_t copied_ = 0;  // the first of `copies_` are of this block
};

std::vector<double> evaluate(const Formula& formula, const Table& table);

}  // namespace winze
