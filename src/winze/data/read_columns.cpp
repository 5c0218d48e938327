#include "winze/data/read_columns.h"

#include <algorithm>

namespace winze {

void for_column_tiles(std::span<const Column> columns, std::size_t begin, std::size_t end, ReadTile read) {
  const bool strided =
      std::any_of(columns.begin(), columns.end(), [](const Column& c) { return c.view().stride != 1; });
  const std::size_t tile = strided ? strided_tile : end - begin;
  for (std::size_t row = begin; row < end; row += tile) {
    const std::size_t next = std::min(end, row + tile);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      // The processor does not foresee a walk down a row-major array. Eight neighbours share a cache line, and each
      // asks for its part of the next tile.
      const ColumnView& first = columns[j - j % 8].view();
      const ColumnView& last = columns[std::min(j | 7, columns.size() - 1)].view();
      for (std::size_t ahead = next + j % 8; ahead < std::min(end, next + tile); ahead += 8) {
        __builtin_prefetch(address(first, ahead));
        __builtin_prefetch(address(last, ahead));
      }
      read(j, row, next - row);
    }
  }
}

void read_columns(std::span<const Column> columns, std::size_t begin, std::size_t end, double* out,
                  std::size_t stride) {
  for_column_tiles(columns, begin, end, [&](std::size_t j, std::size_t row, std::size_t count) {
    columns[j].read(row, {out + j * stride + (row - begin), count});
  });
}

}  // namespace winze
