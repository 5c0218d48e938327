#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace winze {

// A count of rows, a signed gradient and a hessian, from the top bits down, in whole units. One addition sums all
// three, exactly and in any order. Only the count may overflow: it is kept modulo 2^count_bits.
using Cell = std::uint64_t;

struct CellLayout {
  int count_bits;  // even, from 2 to 20

  int value_bits() const { return 32 - count_bits / 2; }
  Cell one_row() const { return Cell{1} << (64 - count_bits); }
  std::int64_t count(Cell cell) const { return static_cast<std::int64_t>((cell + one_row() / 2) >> (64 - count_bits)); }
  std::int64_t gradient(Cell cell) const {
    return static_cast<std::int64_t>(cell << count_bits) >> (64 - value_bits());
  }
  std::int64_t hessian(Cell cell) const { return static_cast<std::int64_t>(cell & ((Cell{1} << value_bits()) - 1)); }
};

struct Packing {
  CellLayout layout;
  double gradient_scale;  // units per 1
  double hessian_scale;
  double least_hessian;  // in units
};

// Sums over rows, which say what scales fit. Their last bits depend on the vector width.
struct Magnitudes {
  double gradient = 0;
  double absolute_gradient = 0;
  double hessian = 0;
};

// Makes a cell of each row, adding dither[i], which is within half a unit, before it rounds. The magnitudes count
// each row `copies` times. Either pointer may be null.
Magnitudes pack_cells(const Packing& packing, const double* gradients, const double* hessians, const double* dither,
                      const double* copies, std::size_t rows, Cell* cells);

// A panel is the histograms of up to sixteen columns side by side: panel[bin * panel_width + column].
inline constexpr std::size_t panel_width = 16;

// Adds cells[row] to bin columns[j][row * stride] of each column j, for each of the rows.
void add_to_panel(std::span<const std::uint8_t* const> columns, std::size_t stride, std::span<const std::uint32_t> rows,
                  const Cell* cells, Cell* panel);

void add_cells(Cell* to, const Cell* more, std::size_t count);
void subtract_cells(Cell* from, const Cell* part, std::size_t count);

// What each side of a cut must hold, in a cell's units.
struct CutRules {
  CellLayout layout;
  std::int32_t least_rows;
  std::int32_t ample_hessian;  // proves that there are enough rows, even if their count has overflowed
  std::int32_t least_hessian;  // at least 1
  float l2;
  bool may_overflow;  // whether the node may have 2^count_bits rows or more
};

// For each column, the first of its best cuts. Merit rises with the gain, and is 0 where no cut is allowed.
struct PanelCuts {
  std::array<float, panel_width> merit;
  std::array<std::int32_t, panel_width> last_left;  // negated if bin 0, of missing values, goes left too
};

// `total` is the sum of any one column's cells. Bin 0 is tried on the left only with `any_missing`.
PanelCuts best_cuts(const Cell* panel, std::size_t columns, std::size_t bins, bool any_missing, Cell total,
                    const CutRules& rules);

}  // namespace winze
