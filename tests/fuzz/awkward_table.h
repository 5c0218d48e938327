#pragma once

#include <array>

#include "winze/data/table.h"

namespace winze::fuzz {

// Rows that fit `schema` and hold missing, zero, negative, tiny and huge values.
inline Table awkward_table(const Schema& schema, std::size_t rows) {
  constexpr std::array numbers{0.0, 1.0, -1.0, missing, 2.5, 1e308, -1e308, 5e-324, 1.7e9, -7e10, 3.0};
  std::vector<Column> columns;
  for (const ColumnSpec& spec : schema) {
    std::vector<double> values(rows, missing);
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t pick = row * (columns.size() + 1) + columns.size();
      if (!spec.is_category()) {
        values[row] = numbers[pick % numbers.size()];
      } else if (const std::size_t level = pick % (spec.levels.size() + 1); level < spec.levels.size()) {
        values[row] = static_cast<double>(level);
      }
    }
    columns.emplace_back(spec, std::move(values));
  }
  return Table(std::move(columns), rows);
}

}  // namespace winze::fuzz
