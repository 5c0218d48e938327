#include "winze/kernels/standardize.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/standardize.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

template <class In, class Out>
void standardize_as(const void* values, std::size_t count, const Scaling scaling, void* out) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    const auto given = load_as(d, static_cast<const In*>(values) + i);
    const auto x = hn::Mul(hn::Sub(given, hn::Set(d, scaling.mean)), hn::Set(d, scaling.factor));
    const auto fits = hn::Le(hn::Abs(x), hn::Set(d, std::numeric_limits<Out>::max()));
    const auto result = hn::IfThenElse(fits, x, hn::Set(d, scaling.fill));
    const hn::Rebind<Out, decltype(d)> stored;
    if constexpr (std::is_same_v<Out, float>) {
      hn::StoreU(hn::DemoteTo(stored, result), stored, static_cast<Out*>(out) + i);
    } else {
      hn::StoreU(result, stored, static_cast<Out*>(out) + i);
    }
  });
}

}  // namespace

auto standardizer(bool from_floats, bool to_floats) {
  if (from_floats) return to_floats ? &standardize_as<float, float> : &standardize_as<float, double>;
  return to_floats ? &standardize_as<double, float> : &standardize_as<double, double>;
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(standardizer);

template <class In, class Out>
void standardize(const In* values, std::size_t count, const Scaling& scaling, Out* out) {
  HWY_DYNAMIC_DISPATCH(standardizer)
  (std::is_same_v<In, float>, std::is_same_v<Out, float>)(values, count, scaling, out);
}

template void standardize(const double*, std::size_t, const Scaling&, double*);
template void standardize(const double*, std::size_t, const Scaling&, float*);
template void standardize(const float*, std::size_t, const Scaling&, double*);
template void standardize(const float*, std::size_t, const Scaling&, float*);

}  // namespace winze
#endif
