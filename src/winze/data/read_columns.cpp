#include "winze/data/read_columns.h"

#include <algorithm>

namespace winze {

void read_columns(std::span<const Column> columns, std::size_t begin, std::size_t end, double* out,
                  std::size_t stride) {
  const bool strided =
      std::any_of(columns.begin(), columns.end(), [](const Column& c) { return c.view().stride != 1; });
  const std::size_t tile = strided ? 64 : end - begin;
  for (std::size_t row = begin; row < end; row += tile) {
    const std::size_t next = std::min(end, row + tile);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      // The processor does not foresee a walk down a row-major array. Eight neighbours share a cache line, and each
      // asks for its part of the next tile.
      const ColumnView& view = columns[j].view();
      const std::ptrdiff_t step = view.stride * (view.is_float ? 4 : 8);
      const auto* last = static_cast<const char*>(columns[std::min(j | 7, columns.size() - 1)].view().first);
      const auto* first = static_cast<const char*>(columns[j - j % 8].view().first);
      for (std::size_t ahead = next + j % 8; ahead < std::min(end, next + tile); ahead += 8) {
        __builtin_prefetch(first + static_cast<std::ptrdiff_t>(ahead) * step);
        __builtin_prefetch(last + static_cast<std::ptrdiff_t>(ahead) * step);
      }
      columns[j].read(row, {out + j * stride + (row - begin), next - row});
    }
  }
}

}  // namespace winze
