// Sums of products whose order does not depend on the vector width.
#if defined(WINZE_KERNELS_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WINZE_KERNELS_SUMS_INL_H
#undef WINZE_KERNELS_SUMS_INL_H
#else
#define WINZE_KERNELS_SUMS_INL_H
#endif

#include <type_traits>

#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

// Every sum is kept in the lanes of a 64-byte vector. Narrower targets take those lanes a few at a time.
template <class T>
constexpr std::size_t sum_lanes = 64 / sizeof(T);
template <class T>
using SumTag = hn::CappedTag<T, sum_lanes<T>>;

// The values summed before the lanes are emptied into a double. Eight such runs fit the nearest cache.
template <class T>
constexpr std::size_t stretch = 4096 / sizeof(T);

// A load that widens floats if the lanes are doubles.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_as(D d, const T* values) {
  if constexpr (std::is_same_v<hn::TFromD<D>, T>) {
    return hn::LoadU(d, values);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, D>(), values));
  }
}

template <class V>
HWY_INLINE void add_product(V& sum, V x, V y) {
  sum = hn::Add(sum, hn::Mul(x, y));
}

template <class T>
HWY_INLINE void multiply_lanes(const T* x, const T* y, T* out, std::size_t count) {
  for_lanes<T>(count, [=](auto d, std::size_t i)
                          HWY_ATTR { hn::StoreU(hn::Mul(hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, out + i); });
}

template <class T>
HWY_INLINE T sum_of_lanes(const T* lanes) {
  constexpr std::size_t quarter = sum_lanes<T> / 4;
  const hn::CappedTag<T, quarter> d;
  T folded[quarter];
  for (std::size_t i = 0; i < quarter; i += hn::Lanes(d)) {
    const auto part = [&](std::size_t k) HWY_ATTR { return hn::LoadU(d, lanes + k * quarter + i); };
    hn::StoreU(hn::Add(hn::Add(part(0), part(2)), hn::Add(part(1), part(3))), d, folded + i);
  }
  T total = folded[0] + folded[1];
  if constexpr (quarter == 4) total += folded[2] + folded[3];
  return total;
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
