// The arithmetic of each operator, for the screen and for `transform` alike. Included once for each vector target.
#if defined(WINZE_KERNELS_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WINZE_KERNELS_ARITHMETIC_INL_H
#undef WINZE_KERNELS_ARITHMETIC_INL_H
#else
#define WINZE_KERNELS_ARITHMETIC_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <stdexcept>
#include <type_traits>

#include "winze/kernels/op.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Vector logarithms and powers round differently on each target, so these two go through the C library.
template <Op op, class D>
HWY_INLINE hn::Vec<D> compute_by_lane(D d, hn::Vec<D> a, hn::Vec<D> b) {
  hn::TFromD<D> left[hn::MaxLanes(D())];
  hn::TFromD<D> right[hn::MaxLanes(D())];
  hn::StoreU(a, d, left);
  hn::StoreU(b, d, right);
  for (std::size_t i = 0; i < hn::Lanes(d); ++i) {
    const double x = left[i];
    const double y = right[i];
    if constexpr (op == Op::log) {
      left[i] = std::log(x);
    } else {
      left[i] = std::isnan(x + y) ? x + y : y == 2 ? x * x : std::pow(x, y);
    }
  }
  return hn::LoadU(d, left);
}

template <Op op, class D>
HWY_INLINE hn::Vec<D> compute(D d, hn::Vec<D> a, hn::Vec<D> b) {
  if constexpr (op == Op::add) return hn::Add(a, b);
  if constexpr (op == Op::subtract) return hn::Sub(a, b);
  if constexpr (op == Op::multiply) return hn::Mul(a, b);
  if constexpr (op == Op::divide) return hn::Div(a, b);
  // Processors disagree on the minimum of NaN; a comparison does not.
  if constexpr (op == Op::min) return hn::IfThenElse(hn::Or(hn::Lt(a, b), hn::IsNaN(a)), a, b);
  if constexpr (op == Op::max) return hn::IfThenElse(hn::Or(hn::Gt(a, b), hn::IsNaN(a)), a, b);
  if constexpr (op == Op::fill) return hn::IfThenElse(hn::IsNaN(a), b, a);
  if constexpr (op == Op::negate) return hn::Neg(a);
  if constexpr (op == Op::abs) return hn::Abs(a);
  if constexpr (op == Op::sqrt) return hn::Sqrt(a);
  if constexpr (op == Op::floor) return hn::Floor(a);
  if constexpr (op == Op::log || op == Op::power) return compute_by_lane<op>(d, a, b);
}

// Calls visit(std::integral_constant<Op, op>), so that loops are compiled for each operator from `first` to `last`.
template <Op first, Op last, class Visit>
HWY_INLINE void with_op(Op op, const Visit& visit) {
  if (op == first) {
    visit(std::integral_constant<Op, first>{});
  } else if constexpr (first == last) {
    throw std::logic_error("not an arithmetic operator");
  } else {
    with_op<static_cast<Op>(static_cast<int>(first) + 1), last>(op, visit);
  }
}

template <Op op, class D, class T>
HWY_INLINE void compute_defined(D d, const T* left, const T* right, T* out) {
  const auto result = compute<op>(d, hn::LoadU(d, left), hn::LoadU(d, right));
  hn::StoreU(hn::IfThenElse(hn::IsFinite(result), result, hn::Set(d, static_cast<T>(NAN))), d, out);
}

template <class T>
void compute_all(Op op, const T* left, const T* right, T* out, std::size_t count) {
  with_op<Op::add, Op::floor>(op, [&](auto known) HWY_ATTR {
    const hn::ScalableTag<T> d;
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) compute_defined<known.value>(d, left + i, right + i, out + i);
    for (; i < count; ++i) compute_defined<known.value>(hn::CappedTag<T, 1>(), left + i, right + i, out + i);
  });
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
