#include "winze/kernels/moments.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/moments.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "winze/kernels/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

// The sums that are the same for every column with no gap.
struct SharedSums {
  double s1 = 0;
  double sy = 0;
  double syy = 0;
};

SharedSums shared_sums(std::span<const MomentRow> rows) {
  SharedSums sums;
  for (const MomentRow& row : rows) {
    sums.s1 += row.weight;
    sums.sy += row.weight * row.y;
    sums.syy += row.weight * row.y * row.y;
  }
  return sums;
}

// Each lane is a column, so the order of every sum is that of the rows. Without `Gaps` it does half the work for the
// same bits, but adds nothing and returns false if it meets one.
template <class T, bool WithY, bool Gaps, class D>
HWY_INLINE bool add_strip(D d, std::span<const MomentRow> rows, std::size_t column, std::span<const double> origins,
                          double* sums, const SharedSums& shared = {}) {
  const auto is_finite = [d](auto value) HWY_ATTR { return hn::Eq(hn::Sub(value, value), hn::Zero(d)); };
  const auto origin = hn::LoadU(d, origins.data() + column);
  auto s1 = hn::Set(d, shared.s1), sy = hn::Set(d, shared.sy), syy = hn::Set(d, shared.syy);
  auto sx = hn::Zero(d), sxx = sx, sxy = sx;
  for (const MomentRow& row : rows) {
    hwy::Prefetch(static_cast<const T*>(row.later) + column);
    auto x = hn::Sub(load_as(d, static_cast<const T*>(row.values) + column), origin);
    auto w = hn::Set(d, row.weight);
    const auto y = hn::Set(d, row.y);
    if constexpr (Gaps) {
      const auto present = is_finite(x);
      x = hn::IfThenElseZero(present, x);
      w = hn::IfThenElseZero(present, w);
      s1 = hn::Add(s1, w);
    }
    const auto wx = hn::Mul(w, x);
    sx = hn::Add(sx, wx);
    sxx = hn::Add(sxx, hn::Mul(wx, x));
    if constexpr (WithY) sxy = hn::Add(sxy, hn::Mul(wx, y));
    if constexpr (WithY && Gaps) {
      const auto wy = hn::Mul(w, y);
      sy = hn::Add(sy, wy);
      syy = hn::Add(syy, hn::Mul(wy, y));
    }
  }
  if (!Gaps && !hn::AllTrue(d, is_finite(sx))) return false;
  const auto add = [&](MomentSum which, auto value) HWY_ATTR {
    double* place = sums + which * origins.size() + column;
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
  return true;
}

template <class T, bool WithY>
void add_rows(std::span<const MomentRow> rows, std::span<const double> origins, double* sums) {
  constexpr std::size_t streams = 16;  // as many rows at once as the processor can prefetch
  const hn::ScalableTag<double> d;
  const std::size_t width = origins.size();
  const std::size_t lanes = hn::Lanes(d);
  bool try_without_gaps = WithY && width >= 4 * lanes;  // else the shared sums cost more than they save
  for (std::size_t first = 0; first < rows.size(); first += streams) {
    const std::span<const MomentRow> some = rows.subspan(first, std::min(streams, rows.size() - first));
    std::size_t j = 0;
    if (try_without_gaps) {
      const SharedSums shared = shared_sums(some);
      while (j + lanes <= width && add_strip<T, WithY, false>(d, some, j, origins, sums, shared)) j += lanes;
      try_without_gaps = j + lanes > width;
    }
    for (; j + lanes <= width; j += lanes) add_strip<T, WithY, true>(d, some, j, origins, sums);
    for (; j + 2 <= width && lanes > 2; j += 2)
      add_strip<T, WithY, true>(hn::CappedTag<double, 2>{}, some, j, origins, sums);
    for (; j < width; ++j) add_strip<T, WithY, true>(hn::CappedTag<double, 1>{}, some, j, origins, sums);
  }
}

}  // namespace

void add_moments_here(std::span<const MomentRow> rows, bool are_floats, std::span<const double> origins, bool with_y,
                      double* sums) {
  if (are_floats) return (with_y ? add_rows<float, true> : add_rows<float, false>)(rows, origins, sums);
  (with_y ? add_rows<double, true> : add_rows<double, false>)(rows, origins, sums);
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(add_moments_here);

void add_moments(std::span<const MomentRow> rows, bool are_floats, std::span<const double> origins, bool with_y,
                 double* sums) {
  HWY_DYNAMIC_DISPATCH(add_moments_here)(rows, are_floats, origins, with_y, sums);
}

}  // namespace winze
#endif
