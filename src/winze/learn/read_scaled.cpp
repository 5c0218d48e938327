#include "winze/learn/read_scaled.h"

#include "winze/data/read_columns.h"

namespace winze {
namespace {

template <class In, class Out>
void read_part(const ColumnView& view, const Scaling& scaling, std::size_t row, std::size_t count, Out* out) {
  const auto* from = static_cast<const In*>(address(view, row));
  if (view.stride == 1) return standardize(from, count, scaling, out);
  In gathered[strided_tile];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) gathered[i] = from[static_cast<std::ptrdiff_t>(i) * view.stride];
  standardize(gathered, count, scaling, out);
}

}  // namespace

template <class Out>
void read_scaled(std::span<const Column> columns, const Scaling* scalings, std::size_t begin, std::size_t end, Out* out,
                 std::size_t stride) {
  for_column_tiles(columns, begin, end, [&](std::size_t j, std::size_t row, std::size_t count) {
    const ColumnView& view = columns[j].view();
    Out* to = out + j * stride + (row - begin);
    (view.is_float ? read_part<float, Out> : read_part<double, Out>)(view, scalings[j], row, count, to);
  });
}

template void read_scaled(std::span<const Column>, const Scaling*, std::size_t, std::size_t, float*, std::size_t);
template void read_scaled(std::span<const Column>, const Scaling*, std::size_t, std::size_t, double*, std::size_t);

}  // namespace winze
