#pragma once

#include "winze/base/function_ref.h"
#include "winze/data/column.h"

namespace winze {

inline std::ptrdiff_t value_size(const ColumnView& view) { return view.is_float ? sizeof(float) : sizeof(double); }

inline const void* address(const ColumnView& view, std::size_t row) {
  return static_cast<const char*>(view.first) + static_cast<std::ptrdiff_t>(row) * view.stride * value_size(view);
}

// Covers rows `begin` to `end` of the columns in an order that is fast in any memory layout. Where a column is not
// contiguous, no call is for more than `strided_tile` rows.
inline constexpr std::size_t strided_tile = 64;
using ReadTile = FunctionRef<void(std::size_t column, std::size_t first_row, std::size_t count)>;
void for_column_tiles(std::span<const Column> columns, std::size_t begin, std::size_t end, ReadTile read);

// Writes rows `begin` to `end` of column j from out[j * stride] on.
void read_columns(std::span<const Column> columns, std::size_t begin, std::size_t end, double* out, std::size_t stride);

}  // namespace winze
