// The merit of a cut by impurity, for nodes of any size. Included once for each vector target.
#if defined(WINZE_KERNELS_CUT_MERIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WINZE_KERNELS_CUT_MERIT_INL_H
#undef WINZE_KERNELS_CUT_MERIT_INL_H
#else
#define WINZE_KERNELS_CUT_MERIT_INL_H
#endif

#include <limits>

#include "winze/kernels/cuts.h"
#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

using hn::Add, hn::Mul, hn::Set, hn::Sub;
using Reals = hn::CappedTag<double, 8>;
using Real = hn::Vec<Reals>;

inline constexpr double no_merit = -std::numeric_limits<double>::infinity();

template <Measure measure>
HWY_INLINE Real term(Real weight) {
  return Mul(weight, measure == Measure::gini ? weight : logarithm(Reals(), weight));
}

// What lies left of a cut. For classes, `left` and `right` sum each side's terms; for squared error, `left` is the
// value.
template <Measure measure>
HWY_INLINE void add_class(Real weight, Real rows, double class_weight, Real& all_weight, Real& all_rows, Real& left,
                          Real& right) {
  all_weight = Add(all_weight, weight);
  all_rows = Add(all_rows, rows);
  left = Add(left, term<measure>(weight));
  right = Add(right, term<measure>(Sub(Set(Reals(), class_weight), weight)));
}

// Symmetric in the two sides to the last bit.
template <Measure measure>
HWY_INLINE Real merit_of(const NodeRows& node, Real weight, Real rows, Real left, Real right) {
  const Reals d;
  const Real other = Sub(Set(d, node.total.weight), weight);
  Real merit;
  if constexpr (measure == Measure::squared_error) {
    const Real contrast = Sub(Mul(left, other), Mul(Sub(Set(d, node.total.value), left), weight));
    merit = hn::Div(Mul(contrast, contrast), Mul(weight, other));
  } else if constexpr (measure == Measure::gini) {
    merit = hn::Div(Add(Mul(left, other), Mul(right, weight)), Mul(weight, other));
  } else {
    merit = Add(Sub(left, term<measure>(weight)), Sub(right, term<measure>(other)));
  }
  auto allowed = hn::Ge(hn::Min(weight, other), Set(d, node.least_weight));
  if (node.least_rows > 0) {
    allowed = hn::And(allowed, hn::Ge(hn::Min(rows, Sub(Set(d, node.rows), rows)), Set(d, node.least_rows)));
  }
  return hn::IfThenElse(allowed, merit, Set(d, no_merit));
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
