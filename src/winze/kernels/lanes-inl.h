// A loop over vectors, and exp and log from plain sums and products, so that every target gives the same bits.
#if defined(WINZE_KERNELS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WINZE_KERNELS_LANES_INL_H
#undef WINZE_KERNELS_LANES_INL_H
#else
#define WINZE_KERNELS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Calls step(d, i) for whole vectors of T, then for each value that is left.
template <class T = double, class Step>
HWY_INLINE void for_lanes(std::size_t count, const Step& step) {
  const hn::ScalableTag<T> d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) step(d, i);
  for (; i < count; ++i) step(hn::CappedTag<T, 1>(), i);
}

// Adding this rounds a double to a whole number, which then stands in the sum's low bits.
inline constexpr double rounder = 0x1.8p52;

// a + b * x, never fused.
template <class D>
HWY_INLINE hn::Vec<D> line(D d, double a, double b, hn::Vec<D> x) {
  return hn::Add(hn::Set(d, a), hn::Mul(hn::Set(d, b), x));
}

// To about 14 digits. Arguments are held within -700 and 700.
template <class D>
HWY_INLINE hn::Vec<D> exponential(D d, hn::Vec<D> x) {
  using hn::Add, hn::Mul, hn::Set, hn::Sub;
  const hn::RebindToUnsigned<D> bits;
  x = hn::Min(hn::Max(x, Set(d, -700.0)), Set(d, 700.0));
  const auto biased = line(d, rounder + 1023, std::numbers::log2e, x);
  const auto r = Sub(x, Mul(Sub(biased, Set(d, rounder + 1023)), Set(d, std::numbers::ln2)));
  const auto r2 = Mul(r, r);
  const auto r4 = Mul(r2, r2);
  const auto low = Add(Add(Set(d, 1.0), r), Mul(r2, line(d, 1.0 / 2, 1.0 / 6, r)));
  const auto middle = Add(line(d, 1.0 / 24, 1.0 / 120, r), Mul(r2, line(d, 1.0 / 720, 1.0 / 5'040, r)));
  const auto high =
      Add(line(d, 1.0 / 40'320, 1.0 / 362'880, r), Mul(r2, line(d, 1.0 / 3'628'800, 1.0 / 39'916'800, r)));
  const auto power_of_two = hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(bits, biased)));
  return Mul(Add(low, Mul(r4, Add(middle, Mul(r4, high)))), power_of_two);
}

// Of a positive number, to about 14 digits. That of 0 is finite, so that 0 * logarithm(0) is 0.
template <class D>
HWY_INLINE hn::Vec<D> logarithm(D d, hn::Vec<D> x) {
  using hn::Add, hn::BitCast, hn::Mul, hn::Set, hn::Sub;
  const hn::RebindToUnsigned<D> bits;
  const auto one = Set(d, 1.0);
  const auto root_half = BitCast(bits, Set(d, std::numbers::sqrt2 / 2));
  const auto moved = Add(BitCast(bits, x), Sub(BitCast(bits, one), root_half));
  const auto biased = BitCast(d, hn::Or(hn::ShiftRight<52>(moved), BitCast(bits, Set(d, rounder))));
  const auto mantissa = BitCast(d, Add(hn::And(moved, Set(bits, (std::uint64_t{1} << 52) - 1)), root_half));
  const auto s = hn::Div(Sub(mantissa, one), Add(mantissa, one));
  const auto s2 = Mul(s, s);
  const auto s4 = Mul(s2, s2);
  const auto low = Add(line(d, 2.0, 2.0 / 3, s2), Mul(s4, line(d, 2.0 / 5, 2.0 / 7, s2)));
  const auto high = Add(line(d, 2.0 / 9, 2.0 / 11, s2), Mul(s4, line(d, 2.0 / 13, 2.0 / 15, s2)));
  const auto exponent = Sub(biased, Set(d, rounder + 1023));
  return Add(Mul(exponent, Set(d, std::numbers::ln2)), Mul(s, Add(low, Mul(Mul(s4, s4), high))));
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
