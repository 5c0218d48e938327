#include "winze/kernels/dense.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/dense.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

// Every sum is kept in the lanes of a 64-byte vector. Narrower targets take those lanes a few at a time.
template <class T>
constexpr std::size_t sum_lanes = 64 / sizeof(T);
template <class T>
using SumTag = hn::CappedTag<T, sum_lanes<T>>;
template <class T>
constexpr std::size_t stretch = 8192 / sizeof(T);

// The sum of the lanes, and of the products from `done` on.
template <class T>
HWY_INLINE double finish(const T* lanes, const T* x, const T* y, std::size_t done, std::size_t count) {
  const hn::CappedTag<T, sum_lanes<T> / 4> d;
  constexpr std::size_t quarter = sum_lanes<T> / 4;
  T folded[quarter];
  for (std::size_t i = 0; i < quarter; i += hn::Lanes(d)) {
    const auto part = [&](std::size_t k) HWY_ATTR { return hn::LoadU(d, lanes + k * quarter + i); };
    hn::StoreU(hn::Add(hn::Add(part(0), part(2)), hn::Add(part(1), part(3))), d, folded + i);
  }
  T total = folded[0] + folded[1];
  if constexpr (quarter == 4) total += folded[2] + folded[3];
  for (std::size_t i = done; i < count; ++i) total += x[i] * y[i];
  return total;
}

template <class D, class V, class T>
HWY_INLINE V add_product(D d, V sum, V x, const T* y) {
  return hn::Add(sum, hn::Mul(x, hn::LoadU(d, y)));
}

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
        s0 = add_product(d, s0, hn::LoadU(d, a + i), b + i);
        s1 = add_product(d, s1, hn::LoadU(d, a + i + step), b + i + step);
        s2 = add_product(d, s2, hn::LoadU(d, a + i + 2 * step), b + i + 2 * step);
        s3 = add_product(d, s3, hn::LoadU(d, a + i + 3 * step), b + i + 3 * step);
      }
      for (; i + step <= count; i += step) s0 = add_product(d, s0, hn::LoadU(d, a + i), b + i);
      hn::Store(hn::Add(hn::Add(s0, s1), hn::Add(s2, s3)), d, lanes + lane);
    }
    total += finish(lanes, x, y, count - count % step, count);
    x += count;
    y += count;
    left -= count;
  }
  return total;
}

// Adds the products of four columns with four to out[4 * i + j].
template <class T>
void tile_of(const T* const* left, const T* const* right, std::size_t count, double* out) {
  constexpr std::size_t step = sum_lanes<T>;
  const SumTag<T> d;
  // A last, partial step starts early, and the values that it shares with the one before are masked.
  const std::size_t done = count < step ? 0 : count;
  HWY_ALIGN T lanes[16][step];
  for (std::size_t lane = 0; lane < step; lane += hn::Lanes(d)) {
    auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
    auto c0 = a0, c1 = a0, c2 = a0, c3 = a0, d0 = a0, d1 = a0, d2 = a0, d3 = a0;
    for (std::size_t start = 0; start < done; start += step) {
      const std::size_t i = std::min(start, count - step) + lane;
      auto r0 = hn::LoadU(d, right[0] + i), r1 = hn::LoadU(d, right[1] + i);
      auto r2 = hn::LoadU(d, right[2] + i), r3 = hn::LoadU(d, right[3] + i);
      if (HWY_UNLIKELY(i < start)) {
        const auto seen = hn::FirstN(d, std::min(start - i, hn::Lanes(d)));
        r0 = hn::IfThenZeroElse(seen, r0);
        r1 = hn::IfThenZeroElse(seen, r1);
        r2 = hn::IfThenZeroElse(seen, r2);
        r3 = hn::IfThenZeroElse(seen, r3);
      }
      const auto add_row = [&](const T* x, auto& s0, auto& s1, auto& s2, auto& s3) HWY_ATTR {
        s0 = add_product(d, s0, r0, x);
        s1 = add_product(d, s1, r1, x);
        s2 = add_product(d, s2, r2, x);
        s3 = add_product(d, s3, r3, x);
      };
      add_row(left[0] + i, a0, a1, a2, a3);
      add_row(left[1] + i, b0, b1, b2, b3);
      add_row(left[2] + i, c0, c1, c2, c3);
      add_row(left[3] + i, d0, d1, d2, d3);
    }
    const auto store_row = [&](std::size_t first, auto s0, auto s1, auto s2, auto s3) HWY_ATTR {
      hn::Store(s0, d, lanes[first] + lane);
      hn::Store(s1, d, lanes[first + 1] + lane);
      hn::Store(s2, d, lanes[first + 2] + lane);
      hn::Store(s3, d, lanes[first + 3] + lane);
    };
    store_row(0, a0, a1, a2, a3);
    store_row(4, b0, b1, b2, b3);
    store_row(8, c0, c1, c2, c3);
    store_row(12, d0, d1, d2, d3);
  }
  for (std::size_t k = 0; k < 16; ++k) out[k] += finish(lanes[k], left[k / 4], right[k % 4], done, count);
}

template <class T>
void axpy_of(T a, const T* x, T* y, std::size_t count) {
  for_lanes<T>(count, [=](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(add_product(d, hn::LoadU(d, y + i), hn::Set(d, a), x + i), d, y + i);
  });
}

template <class T>
void multiply_of(const T* x, const T* y, T* out, std::size_t count) {
  for_lanes<T>(count, [=](auto d, std::size_t i)
                          HWY_ATTR { hn::StoreU(hn::Mul(hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, out + i); });
}

// Adds the products over rows `begin` to `end` into out(i, j), a 4 x 4 tile at a time. With `lower`, the two sides
// are the same columns and tiles above the diagonal are skipped.
template <class T>
void panel_of(std::span<const T* const> left, std::span<const T* const> right, const T* weights, std::size_t begin,
              std::size_t end, bool lower, double* out, std::size_t out_stride) {
  HWY_ALIGN T weighted[4][stretch<T>];
  for (std::size_t row = begin; row < end; row += stretch<T>) {
    const std::size_t count = std::min(end - row, stretch<T>);
    for (std::size_t i = 0; i < left.size(); i += 4) {
      const std::size_t height = std::min<std::size_t>(4, left.size() - i);
      const T* these[4];
      for (std::size_t k = 0; k < height; ++k) {
        if (weights != nullptr) multiply_of(left[i + k] + row, weights + row, weighted[k], count);
        these[k] = weights != nullptr ? weighted[k] : left[i + k] + row;
      }
      std::fill(these + height, these + 4, these[0]);
      for (std::size_t j = 0; j < (lower ? i + 1 : right.size()); j += 4) {
        const std::size_t width = std::min<std::size_t>(4, right.size() - j);
        const T* those[4];
        for (std::size_t k = 0; k < 4; ++k) those[k] = right[j + std::min(k, width - 1)] + row;
        double sums[16] = {};
        tile_of(these, those, count, sums);
        for (std::size_t k = 0; k < height; ++k) {
          for (std::size_t l = 0; l < width; ++l) out[(i + k) * out_stride + j + l] += sums[4 * k + l];
        }
      }
    }
  }
}

}  // namespace

double dot_doubles(const double* x, const double* y, std::size_t count) { return dot_of(x, y, count); }
double dot_floats(const float* x, const float* y, std::size_t count) { return dot_of(x, y, count); }
void axpy_doubles(double a, const double* x, double* y, std::size_t count) { axpy_of(a, x, y, count); }
void axpy_floats(float a, const float* x, float* y, std::size_t count) { axpy_of(a, x, y, count); }
void multiply_doubles(const double* x, const double* y, double* out, std::size_t count) {
  multiply_of(x, y, out, count);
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

void combine_doubles(std::span<const double* const> columns, const double* factors, std::size_t begin, std::size_t end,
                     double* out) {
  const hn::ScalableTag<double> d;
  const std::size_t n = hn::Lanes(d);
  std::size_t i = begin;
  for (; i + 4 * n <= end; i += 4 * n) {
    auto s0 = hn::LoadU(d, out + i), s1 = hn::LoadU(d, out + i + n);
    auto s2 = hn::LoadU(d, out + i + 2 * n), s3 = hn::LoadU(d, out + i + 3 * n);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const auto factor = hn::Set(d, factors[j]);
      const double* x = columns[j] + i;
      s0 = add_product(d, s0, factor, x);
      s1 = add_product(d, s1, factor, x + n);
      s2 = add_product(d, s2, factor, x + 2 * n);
      s3 = add_product(d, s3, factor, x + 3 * n);
    }
    hn::StoreU(s0, d, out + i);
    hn::StoreU(s1, d, out + i + n);
    hn::StoreU(s2, d, out + i + 2 * n);
    hn::StoreU(s3, d, out + i + 3 * n);
  }
  for (std::size_t j = 0; j < columns.size(); ++j) axpy_of(factors[j], columns[j] + i, out + i, end - i);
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

void panel_doubles(std::span<const double* const> left, std::span<const double* const> right, const double* weights,
                   std::size_t begin, std::size_t end, bool lower, double* out, std::size_t out_stride) {
  panel_of(left, right, weights, begin, end, lower, out, out_stride);
}
void panel_floats(std::span<const float* const> left, std::span<const float* const> right, const float* weights,
                  std::size_t begin, std::size_t end, bool lower, double* out, std::size_t out_stride) {
  panel_of(left, right, weights, begin, end, lower, out, out_stride);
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
HWY_EXPORT(combine_doubles);
HWY_EXPORT(rescale_doubles);
HWY_EXPORT(rotate_doubles);
HWY_EXPORT(panel_doubles);
HWY_EXPORT(panel_floats);

namespace {

// A work item is a panel of columns on each side and a run of rows; rows are split only where panels are few.
template <class T, class Panel>
Matrix products(Panel add_panel, std::span<const T* const> left, std::span<const T* const> right, std::size_t rows,
                std::span<const T> weights, bool symmetric, Context& context) {
  constexpr std::size_t panel = 64;
  const std::size_t down = (left.size() + panel - 1) / panel;
  const std::size_t across = (right.size() + panel - 1) / panel;
  if (down * across == 0) return {left.size(), right.size()};
  const std::size_t runs = std::max<std::size_t>(1, std::min(rows / 8192, 32 / (down * across)));
  const std::size_t run_length = (rows / runs / 64 + 1) * 64;
  std::vector<Matrix> parts(runs, Matrix(left.size(), right.size()));
  const auto add_item = [&](std::size_t item) {
    const std::size_t run = item % runs;
    const std::size_t i = item / runs / across * panel;
    const std::size_t j = item / runs % across * panel;
    if (symmetric && j > i) return;
    add_panel(left.subspan(i, std::min(panel, left.size() - i)), right.subspan(j, std::min(panel, right.size() - j)),
              weights.empty() ? nullptr : weights.data(), run * run_length, std::min(rows, (run + 1) * run_length),
              symmetric && i == j, &parts[run](i, j), right.size());
  };
  const std::size_t items = runs * down * across;
  const bool small = rows * left.size() * right.size() < 1'000'000;
  context.for_blocks(items, small ? items : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t item = begin; item < end; ++item) add_item(item);
  });
  Matrix& total = parts[0];
  for (std::size_t run = 1; run < runs; ++run) axpy(1.0, parts[run].values, total.values);
  for (std::size_t i = 0; symmetric && i < total.rows; ++i) {
    for (std::size_t j = 0; j < i; ++j) total(j, i) = total(i, j);
  }
  return std::move(total);
}

}  // namespace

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

void add_combination(std::span<const double* const> columns, const double* factors, std::size_t begin, std::size_t end,
                     double* out) {
  HWY_DYNAMIC_DISPATCH(combine_doubles)(columns, factors, begin, end, out);
}

void rescale(double shift, double factor, std::span<double> x) {
  HWY_DYNAMIC_DISPATCH(rescale_doubles)(shift, factor, x.data(), x.size());
}

void rotate(double c, double s, std::span<double> x, std::span<double> y) {
  HWY_DYNAMIC_DISPATCH(rotate_doubles)(c, s, x.data(), y.data(), x.size());
}

Matrix cross_product(std::span<const double* const> left, std::span<const double* const> right, std::size_t rows,
                     Context& context, std::span<const double> weights) {
  return products(HWY_DYNAMIC_DISPATCH(panel_doubles), left, right, rows, weights, false, context);
}

Matrix cross_product(std::span<const float* const> left, std::span<const float* const> right, std::size_t rows,
                     Context& context, std::span<const float> weights) {
  return products(HWY_DYNAMIC_DISPATCH(panel_floats), left, right, rows, weights, false, context);
}

Matrix gram(std::span<const double* const> columns, std::size_t rows, Context& context,
            std::span<const double> weights) {
  return products(HWY_DYNAMIC_DISPATCH(panel_doubles), columns, columns, rows, weights, true, context);
}

Matrix gram(std::span<const float* const> columns, std::size_t rows, Context& context, std::span<const float> weights) {
  return products(HWY_DYNAMIC_DISPATCH(panel_floats), columns, columns, rows, weights, true, context);
}

}  // namespace winze
#endif
