#include "winze/kernels/moments.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/moments.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each lane is a column, so the order of every sum is that of the rows.
template <bool WithY, class D>
HWY_INLINE void add_strip(D d, std::span<const MomentRow> rows, std::size_t column, const double* origins,
                          std::size_t width, double* sums) {
  const auto origin = hn::LoadU(d, origins + column);
  auto s1 = hn::Zero(d), sx = s1, sxx = s1, sy = s1, syy = s1, sxy = s1;
  for (const MomentRow& row : rows) {
    hwy::Prefetch(row.later + column);
    const auto shifted = hn::Sub(hn::LoadU(d, row.values + column), origin);
    const auto present = hn::Eq(hn::Sub(shifted, shifted), hn::Zero(d));
    const auto x = hn::IfThenElseZero(present, shifted);
    const auto w = hn::IfThenElseZero(present, hn::Set(d, row.weight));
    const auto wx = hn::Mul(w, x);
    s1 = hn::Add(s1, w);
    sx = hn::Add(sx, wx);
    sxx = hn::Add(sxx, hn::Mul(wx, x));
    if constexpr (WithY) {
      const auto y = hn::Set(d, row.y);
      const auto wy = hn::Mul(w, y);
      sy = hn::Add(sy, wy);
      syy = hn::Add(syy, hn::Mul(wy, y));
      sxy = hn::Add(sxy, hn::Mul(wx, y));
    }
  }
  const auto add = [&](MomentSum which, auto value) HWY_ATTR {
    double* place = sums + which * width + column;
    hn::StoreU(hn::Add(hn::LoadU(d, place), value), d, place);
  };
  add(sum_1, s1);
  add(sum_x, sx);
  add(sum_xx, sxx);
  if constexpr (WithY) {
    add(sum_y, sy);
    add(sum_yy, syy);
    add(sum_xy, sxy);
  }
}

template <bool WithY>
void add_rows(std::span<const MomentRow> rows, std::span<const double> origins, double* sums) {
  constexpr std::size_t streams = 16;  // as many rows at once as the processor can prefetch
  const hn::ScalableTag<double> d;
  const std::size_t width = origins.size();
  for (std::size_t first = 0; first < rows.size(); first += streams) {
    const std::span<const MomentRow> some = rows.subspan(first, std::min(streams, rows.size() - first));
    std::size_t j = 0;
    for (; j + hn::Lanes(d) <= width; j += hn::Lanes(d)) add_strip<WithY>(d, some, j, origins.data(), width, sums);
    for (; j + 2 <= width && hn::Lanes(d) > 2; j += 2) {
      add_strip<WithY>(hn::CappedTag<double, 2>{}, some, j, origins.data(), width, sums);
    }
    for (; j < width; ++j) add_strip<WithY>(hn::CappedTag<double, 1>{}, some, j, origins.data(), width, sums);
  }
}

}  // namespace

void add_moments_here(std::span<const MomentRow> rows, std::span<const double> origins, bool with_y, double* sums) {
  if (with_y) return add_rows<true>(rows, origins, sums);
  add_rows<false>(rows, origins, sums);
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(add_moments_here);

void add_moments(std::span<const MomentRow> rows, std::span<const double> origins, bool with_y, double* sums) {
  HWY_DYNAMIC_DISPATCH(add_moments_here)(rows, origins, with_y, sums);
}

}  // namespace winze
#endif
