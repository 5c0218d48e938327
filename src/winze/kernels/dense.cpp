#include "winze/kernels/dense.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/dense.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

template <class T>
double dot_of(const T* x, const T* y, std::size_t length) {
  constexpr std::size_t step = sum_lanes<T>;
  const SumTag<T> d;
  double total = 0;
  for (std::size_t left = length; left > 0;) {
    const std::size_t count = std::min(left, stretch<T>);
    HWY_ALIGN T lanes[step];
    for (std::size_t lane = 0; lane < step; lane += hn::Lanes(d)) {
      auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0;
      const T* a = x + lane;
      const T* b = y + lane;
      std::size_t i = 0;
      for (; i + 4 * step <= count; i += 4 * step) {
        add_product(s0, hn::LoadU(d, a + i), hn::LoadU(d, b + i));
        add_product(s1, hn::LoadU(d, a + i + step), hn::LoadU(d, b + i + step));
        add_product(s2, hn::LoadU(d, a + i + 2 * step), hn::LoadU(d, b + i + 2 * step));
        add_product(s3, hn::LoadU(d, a + i + 3 * step), hn::LoadU(d, b + i + 3 * step));
      }
      for (; i + step <= count; i += step) add_product(s0, hn::LoadU(d, a + i), hn::LoadU(d, b + i));
      hn::Store(hn::Add(hn::Add(s0, s1), hn::Add(s2, s3)), d, lanes + lane);
    }
    T sum = sum_of_lanes(lanes);
    for (std::size_t i = count - count % step; i < count; ++i) sum += x[i] * y[i];
    total += sum;
    x += count;
    y += count;
    left -= count;
  }
  return total;
}

template <class T>
void axpy_of(T a, const T* x, T* y, std::size_t count) {
  for_lanes<T>(count, [=](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Add(hn::LoadU(d, y + i), hn::Mul(hn::Set(d, a), hn::LoadU(d, x + i))), d, y + i);
  });
}

}  // namespace

double dot_doubles(const double* x, const double* y, std::size_t count) { return dot_of(x, y, count); }
double dot_floats(const float* x, const float* y, std::size_t count) { return dot_of(x, y, count); }
void axpy_doubles(double a, const double* x, double* y, std::size_t count) { axpy_of(a, x, y, count); }
void axpy_floats(float a, const float* x, float* y, std::size_t count) { axpy_of(a, x, y, count); }
void multiply_doubles(const double* x, const double* y, double* out, std::size_t count) {
  multiply_lanes(x, y, out, count);
}

std::int64_t dot_integers(const std::int8_t* x, const std::int16_t* y, std::size_t count) {
  std::int64_t total = 0;
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::int16_t> narrow;
  const hn::Rebind<std::int8_t, decltype(narrow)> bytes;
  const hn::RepartitionToWide<decltype(narrow)> wide;
  const std::size_t lanes = hn::Lanes(narrow);
  while (i + lanes <= count) {
    auto even = hn::Zero(wide), odd = even;
    // No sum of this many products overflows.
    for (const std::size_t end = std::min(count, i + 8192); i + lanes <= end; i += lanes) {
      even = hn::ReorderWidenMulAccumulate(wide, hn::PromoteTo(narrow, hn::LoadU(bytes, x + i)),
                                           hn::LoadU(narrow, y + i), even, odd);
    }
    total += hn::GetLane(hn::SumOfLanes(wide, hn::Add(even, odd)));
  }
#endif
  for (; i < count; ++i) total += x[i] * y[i];
  return total;
}

void rescale_doubles(double shift, double factor, double* x, std::size_t count) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Mul(hn::Sub(hn::LoadU(d, x + i), hn::Set(d, shift)), hn::Set(d, factor)), d, x + i);
  });
}

void rotate_doubles(double c, double s, double* x, double* y, std::size_t count) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    const auto a = hn::LoadU(d, x + i), b = hn::LoadU(d, y + i), cosine = hn::Set(d, c), sine = hn::Set(d, s);
    hn::StoreU(hn::Add(hn::Mul(cosine, a), hn::Mul(sine, b)), d, x + i);
    hn::StoreU(hn::Sub(hn::Mul(cosine, b), hn::Mul(sine, a)), d, y + i);
  });
}

void add_squared_gaps_here(double factor, double centre, const double* x, double* y, std::size_t count) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    const auto gap = hn::Sub(hn::LoadU(d, x + i), hn::Set(d, centre));
    const auto term = hn::IfThenElseZero(hn::Eq(gap, gap), hn::Mul(hn::Set(d, factor), hn::Mul(gap, gap)));
    hn::StoreU(hn::Add(hn::LoadU(d, y + i), term), d, y + i);
  });
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(dot_doubles);
HWY_EXPORT(dot_floats);
HWY_EXPORT(axpy_doubles);
HWY_EXPORT(axpy_floats);
HWY_EXPORT(multiply_doubles);
HWY_EXPORT(dot_integers);
HWY_EXPORT(rescale_doubles);
HWY_EXPORT(rotate_doubles);
HWY_EXPORT(add_squared_gaps_here);

double dot(std::span<const double> x, std::span<const double> y) {
  return HWY_DYNAMIC_DISPATCH(dot_doubles)(x.data(), y.data(), x.size());
}

double dot(std::span<const float> x, std::span<const float> y) {
  return HWY_DYNAMIC_DISPATCH(dot_floats)(x.data(), y.data(), x.size());
}

void axpy(double a, std::span<const double> x, std::span<double> y) {
  HWY_DYNAMIC_DISPATCH(axpy_doubles)(a, x.data(), y.data(), x.size());
}

void axpy(float a, std::span<const float> x, std::span<float> y) {
  HWY_DYNAMIC_DISPATCH(axpy_floats)(a, x.data(), y.data(), x.size());
}

void multiply(std::span<const double> x, std::span<const double> y, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(multiply_doubles)(x.data(), y.data(), out.data(), x.size());
}

std::int64_t dot(std::span<const std::int8_t> x, std::span<const std::int16_t> y) {
  return HWY_DYNAMIC_DISPATCH(dot_integers)(x.data(), y.data(), x.size());
}

void rescale(double shift, double factor, std::span<double> x) {
  HWY_DYNAMIC_DISPATCH(rescale_doubles)(shift, factor, x.data(), x.size());
}

void rotate(double c, double s, std::span<double> x, std::span<double> y) {
  HWY_DYNAMIC_DISPATCH(rotate_doubles)(c, s, x.data(), y.data(), x.size());
}

void add_squared_gaps(double factor, double centre, std::span<const double> x, std::span<double> y) {
  HWY_DYNAMIC_DISPATCH(add_squared_gaps_here)(factor, centre, x.data(), y.data(), x.size());
}

}  // namespace winze
#endif
