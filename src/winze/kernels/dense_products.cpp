#include <algorithm>

#include "winze/kernels/dense.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/dense_products.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "winze/kernels/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

// Sets lanes[4 * i + j] for `Height` columns on the left and four on the right, each at least a vector long. Meanwhile
// it asks for what will be read `later`: the first of those or, where the right side is likely to come from memory,
// four.
template <std::size_t Height, class T, class Right>
void sum_tile(const T* const* left, const Right* const* right, const Right* const* later, std::size_t count,
              T (*lanes)[sum_lanes<T>]) {
  constexpr std::size_t step = sum_lanes<T>;
  const SumTag<T> d;
  for (std::size_t lane = 0; lane < step; lane += hn::Lanes(d)) {
    auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
    auto c0 = a0, c1 = a0, c2 = a0, c3 = a0, d0 = a0, d1 = a0, d2 = a0, d3 = a0;
    for (std::size_t start = 0; start < count; start += step) {
      // A last, partial step starts early, and the values that it shares with the one before are masked.
      const std::size_t i = std::min(start, count - step) + lane;
      auto r0 = load_as(d, right[0] + i), r1 = load_as(d, right[1] + i);
      auto r2 = load_as(d, right[2] + i), r3 = load_as(d, right[3] + i);
      if (HWY_UNLIKELY(i < start)) {
        const auto seen = hn::FirstN(d, std::min(start - i, hn::Lanes(d)));
        r0 = hn::IfThenZeroElse(seen, r0);
        r1 = hn::IfThenZeroElse(seen, r1);
        r2 = hn::IfThenZeroElse(seen, r2);
        r3 = hn::IfThenZeroElse(seen, r3);
      }
      const auto add_row = [&](const T* values, auto& s0, auto& s1, auto& s2, auto& s3) HWY_ATTR {
        const auto x = hn::LoadU(d, values + i);
        add_product(s0, x, r0);
        add_product(s1, x, r1);
        add_product(s2, x, r2);
        add_product(s3, x, r3);
      };
      add_row(left[0], a0, a1, a2, a3);
      hwy::Prefetch(later[0] + i);
      if constexpr (Height == 4) {
        add_row(left[1], b0, b1, b2, b3);
        add_row(left[2], c0, c1, c2, c3);
        add_row(left[3], d0, d1, d2, d3);
      }
      if constexpr (Height == 1 || !std::is_same_v<T, Right>) {
        hwy::Prefetch(later[1] + i);
        hwy::Prefetch(later[2] + i);
        hwy::Prefetch(later[3] + i);
      }
    }
    const auto store_row = [&](std::size_t first, auto s0, auto s1, auto s2, auto s3) HWY_ATTR {
      hn::Store(s0, d, lanes[first] + lane);
      hn::Store(s1, d, lanes[first + 1] + lane);
      hn::Store(s2, d, lanes[first + 2] + lane);
      hn::Store(s3, d, lanes[first + 3] + lane);
    };
    store_row(0, a0, a1, a2, a3);
    if constexpr (Height == 4) {
      store_row(4, b0, b1, b2, b3);
      store_row(8, c0, c1, c2, c3);
      store_row(12, d0, d1, d2, d3);
    }
  }
}

// Adds the products of up to four columns with each of `right`, over `count` rows from `row` on, to rows of `out`.
template <class T, class Right>
void add_strip(const T* const* left, std::size_t height, std::span<const Right* const> right, std::size_t row,
               std::size_t count, Pages& next, double* out, std::size_t out_stride) {
  for (std::size_t j = 0; j < right.size(); j += 4) {
    const Right* those[8];
    for (std::size_t k = 0; k < 8; ++k) those[k] = right[std::min(j + k, right.size() - 1)] + row;
    if (!next.empty()) {
      those[4] = static_cast<const Right*>(next.front());
      next = next.subspan(1);
    }
    HWY_ALIGN T lanes[16][sum_lanes<T>];
    if (count < sum_lanes<T>) {
      for (std::size_t k = 0; k < 4 * height; ++k) {
        for (std::size_t i = 0; i < sum_lanes<T>; ++i) lanes[k][i] = i < count ? left[k / 4][i] * those[k % 4][i] : 0;
      }
    } else {
      (height == 1 ? sum_tile<1, T, Right> : sum_tile<4, T, Right>)(left, those, those + 4, count, lanes);
    }
    for (std::size_t k = 0; k < height; ++k) {
      for (std::size_t l = 0; l < std::min<std::size_t>(4, right.size() - j); ++l) {
        out[k * out_stride + j + l] += sum_of_lanes(lanes[4 * k + l]);
      }
    }
  }
}

// Adds the products over rows `begin` to `end` into out(i, j). With `lower`, the two sides are the same columns and
// tiles above the diagonal are skipped.
template <class T, class Right>
void add_panel(std::span<const T* const> left, std::span<const Right* const> right, const T* weights, std::size_t begin,
               std::size_t end, bool lower, Pages next, double* out, std::size_t out_stride) {
  HWY_ALIGN T weighted[4][stretch<T>];
  for (std::size_t row = begin; row < end; row += stretch<T>) {
    const std::size_t count = std::min(end - row, stretch<T>);
    for (std::size_t i = 0; i < left.size(); i += 4) {
      const std::size_t height = std::min<std::size_t>(4, left.size() - i);
      const T* these[4];
      for (std::size_t k = 0; k < height; ++k) {
        if (weights != nullptr) multiply_lanes(left[i + k] + row, weights + row, weighted[k], count);
        these[k] = weights != nullptr ? weighted[k] : left[i + k] + row;
      }
      std::fill(these + height, these + 4, these[0]);
      add_strip(these, height, lower ? right.first(i + height) : right, row, count, next, out + i * out_stride,
                out_stride);
    }
  }
}

}  // namespace

auto panel_of_doubles() { return &add_panel<double, double>; }
auto panel_of_floats() { return &add_panel<float, float>; }
auto panel_of_both() { return &add_panel<double, float>; }

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(panel_of_doubles);
HWY_EXPORT(panel_of_floats);
HWY_EXPORT(panel_of_both);

namespace {

// A work item is a panel of columns on each side and a run of rows; rows are split only where panels are few.
template <class T, class Right, class Panel>
Matrix products(Panel add_panel, std::span<const T* const> left, std::span<const Right* const> right, std::size_t rows,
                std::span<const T> weights, bool symmetric, Context& context, Pages next = {}) {
  constexpr std::size_t panel = 64;
  const std::size_t down = (left.size() + panel - 1) / panel;
  const std::size_t across = (right.size() + panel - 1) / panel;
  Matrix total(left.size(), right.size());
  if (total.values.empty()) return total;
  const std::size_t runs = std::max<std::size_t>(1, std::min(rows / 8192, 32 / (down * across)));
  const std::size_t run_length = (rows / runs / 64 + 1) * 64;
  std::vector<Matrix> later_runs(runs - 1, total);
  const auto add_item = [&](std::size_t item) {
    const std::size_t run = item % runs;
    const std::size_t i = item / runs / across * panel;
    const std::size_t j = item / runs % across * panel;
    if (symmetric && j > i) return;
    add_panel(left.subspan(i, std::min(panel, left.size() - i)), right.subspan(j, std::min(panel, right.size() - j)),
              weights.empty() ? nullptr : weights.data(), run * run_length, std::min(rows, (run + 1) * run_length),
              symmetric && i == j,
              i == j && !next.empty() ? next.subspan(i, std::min(panel, next.size() - i)) : Pages{},
              &(run == 0 ? total : later_runs[run - 1])(i, j), right.size());
  };
  const std::size_t items = runs * down * across;
  const bool small = rows * left.size() * right.size() < 500'000;
  context.for_blocks(items, small ? items : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t item = begin; item < end; ++item) add_item(item);
  });
  for (const Matrix& part : later_runs) axpy(1.0, part.values, total.values);
  for (std::size_t i = 0; symmetric && i < total.rows; ++i) {
    for (std::size_t j = 0; j < i; ++j) total(j, i) = total(i, j);
  }
  return total;
}

}  // namespace

Matrix cross_product(std::span<const double* const> left, std::span<const double* const> right, std::size_t rows,
                     Context& context, std::span<const double> weights) {
  return products(HWY_DYNAMIC_DISPATCH(panel_of_doubles)(), left, right, rows, weights, false, context);
}

Matrix cross_product(std::span<const float* const> left, std::span<const float* const> right, std::size_t rows,
                     Context& context, std::span<const float> weights) {
  return products(HWY_DYNAMIC_DISPATCH(panel_of_floats)(), left, right, rows, weights, false, context);
}

Matrix cross_product(std::span<const double* const> left, std::span<const float* const> right, std::size_t rows,
                     Context& context) {
  return products(HWY_DYNAMIC_DISPATCH(panel_of_both)(), left, right, rows, {}, false, context);
}

Matrix gram(std::span<const double* const> columns, std::size_t rows, Context& context, std::span<const double> weights,
            Pages next) {
  return products(HWY_DYNAMIC_DISPATCH(panel_of_doubles)(), columns, columns, rows, weights, true, context, next);
}

Matrix gram(std::span<const float* const> columns, std::size_t rows, Context& context, std::span<const float> weights) {
  return products(HWY_DYNAMIC_DISPATCH(panel_of_floats)(), columns, columns, rows, weights, true, context);
}

}  // namespace winze
#endif
