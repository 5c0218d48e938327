#pragma once

#include "winze/formula/formula.h"

namespace winze {

// Fills `out` with the formula's value on the rows from `first_row` on. `table` has the formula's schema.
void evaluate(const Formula& formula, const Table& table, std::size_t first_row, std::span<double> out);

std::vector<double> evaluate(const Formula& formula, const Table& table);

}  // namespace winze
