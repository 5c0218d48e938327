#pragma once

#include <optional>

#include "winze/data/column.h"

namespace winze {

struct CellOptions {
  std::optional<int> bins = {};       // for a continuous column; by default about twice the cube root of the rows
  std::optional<bool> discrete = {};  // by default, whether there are few values for so many rows
};

// A column as small whole numbers. Some numbers may be unused.
struct Cells {
  std::vector<std::uint32_t> codes;
  std::size_t count = 0;
  bool discrete = true;  // each value has a cell, and there are rows enough to take frequencies at face value
};

// Missing values get cell 0. `counts` may be empty; `total` is their sum.
Cells make_cells(std::span<const double> values, bool is_category, std::span<const double> counts, double total,
                 const CellOptions& options);

}  // namespace winze
