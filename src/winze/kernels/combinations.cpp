#include "winze/kernels/combinations.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/combinations.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "winze/kernels/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

// The part of a job that is summed in registers: some columns, up to four outputs, and four vectors of values.
struct Tile {
  std::size_t first_column = 0;
  std::size_t end_column = 0;
  std::size_t output = 0;
  std::size_t start = 0;
  std::size_t skipped = 0;  // values from `start` on that belong to another tile
};

// With `Fetch`, it asks meanwhile for the same values of the next columns.
template <std::size_t Height, bool Fetch, class In, class Out>
void add_tile(const Combinations<In, Out>& job, const Tile& tile) {
  const hn::ScalableTag<Out> d;
  const std::size_t n = hn::Lanes(d);
  const std::size_t last = std::min(Height, job.outputs - tile.output) - 1;
  const auto offset = [&](std::size_t k) { return std::min(k, last) * job.per_output; };
  const std::size_t second = offset(1), third = offset(2), fourth = offset(3);
  const Out* factors = job.factors + tile.output * job.per_output + tile.first_column * job.per_column;
  auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
  auto c0 = a0, c1 = a0, c2 = a0, c3 = a0, d0 = a0, d1 = a0, d2 = a0, d3 = a0;
  for (std::size_t j = tile.first_column; j < tile.end_column; ++j, factors += job.per_column) {
    const In* x = job.columns[j] + tile.start;
    const auto x0 = load_as(d, x), x1 = load_as(d, x + n), x2 = load_as(d, x + 2 * n), x3 = load_as(d, x + 3 * n);
    if constexpr (Fetch) {
      const In* later = job.columns[std::min(j + tile.end_column - tile.first_column, job.columns.size() - 1)];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4 * n; i += 64 / sizeof(In)) hwy::Prefetch(later + tile.start + i);
    }
    const auto add_row = [&](Out value, auto& s0, auto& s1, auto& s2, auto& s3) HWY_ATTR {
      const auto factor = hn::Set(d, value);
      add_product(s0, factor, x0);
      add_product(s1, factor, x1);
      add_product(s2, factor, x2);
      add_product(s3, factor, x3);
    };
    add_row(factors[0], a0, a1, a2, a3);
    if constexpr (Height == 4) {
      add_row(factors[second], b0, b1, b2, b3);
      add_row(factors[third], c0, c1, c2, c3);
      add_row(factors[fourth], d0, d1, d2, d3);
    }
  }
  HWY_ALIGN Out sums[4][4 * hn::MaxLanes(d)];
  const auto store_row = [&](Out* row, auto s0, auto s1, auto s2, auto s3) HWY_ATTR {
    hn::Store(s0, d, row);
    hn::Store(s1, d, row + n);
    hn::Store(s2, d, row + 2 * n);
    hn::Store(s3, d, row + 3 * n);
  };
  store_row(sums[0], a0, a1, a2, a3);
  if constexpr (Height == 4) {
    store_row(sums[1], b0, b1, b2, b3);
    store_row(sums[2], c0, c1, c2, c3);
    store_row(sums[3], d0, d1, d2, d3);
  }
  const Out sign = job.sign;
  for (std::size_t k = 0; k <= last; ++k) {
    const Out* from = sums[k] + tile.skipped;
    Out* to = job.out + (tile.output + k) * job.stride + tile.start + tile.skipped;
    for_lanes<Out>(4 * n - tile.skipped, [=](auto some, std::size_t i) HWY_ATTR {
      hn::StoreU(hn::Add(hn::LoadU(some, to + i), hn::Mul(hn::Set(some, sign), hn::LoadU(some, from + i))), some,
                 to + i);
    });
  }
}

// The same sums, for columns too short for a tile.
template <class In, class Out>
void add_singly(const Combinations<In, Out>& job, const Tile& tile, std::size_t begin, std::size_t end) {
  for (std::size_t k = 0; k < job.outputs; ++k) {
    for_lanes<Out>(end - begin, [&](auto d, std::size_t i) HWY_ATTR {
      auto sum = hn::Zero(d);
      for (std::size_t j = tile.first_column; j < tile.end_column; ++j) {
        const auto factor = hn::Set(d, job.factors[k * job.per_output + j * job.per_column]);
        add_product(sum, factor, load_as(d, job.columns[j] + begin + i));
      }
      Out* to = job.out + k * job.stride + begin + i;
      hn::StoreU(hn::Add(hn::LoadU(d, to), hn::Mul(hn::Set(d, job.sign), sum)), d, to);
    });
  }
}

template <class In, class Out>
void add_all(const Combinations<In, Out>& job, std::size_t begin, std::size_t end) {
  // Few outputs wait on memory, which serves a few columns best. Many share a strip that fills the nearest cache.
  const std::size_t chunk = job.outputs < 8 ? 16 : 96;
  const std::size_t width = 4 * hn::Lanes(hn::ScalableTag<Out>());
  for (Tile tile; tile.end_column < job.columns.size(); tile.first_column += chunk) {
    tile.end_column = std::min(job.columns.size(), tile.first_column + chunk);
    if (end < width) add_singly(job, tile, begin, end);
    for (std::size_t i = begin; i < end && end >= width; i += width) {
      tile.start = std::min(i, end - width);
      tile.skipped = i - tile.start;
      tile.output = 0;
      (job.outputs == 1 ? add_tile<1, true, In, Out> : add_tile<4, true, In, Out>)(job, tile);
      for (tile.output = 4; tile.output < job.outputs; tile.output += 4) add_tile<4, false>(job, tile);
    }
  }
}

}  // namespace

auto adder_of_doubles() { return &add_all<double, double>; }
auto adder_of_both() { return &add_all<float, double>; }
auto adder_of_floats() { return &add_all<float, float>; }

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(adder_of_doubles);
HWY_EXPORT(adder_of_both);
HWY_EXPORT(adder_of_floats);

void add_combinations(const Combinations<double, double>& job, std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(adder_of_doubles)()(job, begin, end);
}

void add_combinations(const Combinations<float, double>& job, std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(adder_of_both)()(job, begin, end);
}

void add_combinations(const Combinations<float, float>& job, std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(adder_of_floats)()(job, begin, end);
}

}  // namespace winze
#endif
