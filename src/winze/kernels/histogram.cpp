#include "winze/kernels/histogram.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/histogram.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

Magnitudes pack_rows(const Packing packing, const double* gradients, const double* hessians, const double* dither,
                     const double* copies, std::size_t rows, Cell* cells) {
  const int value_bits = packing.layout.value_bits();
  const auto rounder_bits = std::bit_cast<Cell>(rounder);
  const Cell offset = packing.layout.one_row() - rounder_bits - (rounder_bits << value_bits);
  const auto pack = [&](auto d, std::size_t begin, std::size_t end, Magnitudes& sums) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> bits;
    auto signed_sum = hn::Zero(d);
    auto absolute_sum = hn::Zero(d);
    auto hessian_sum = hn::Zero(d);
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      auto gradient = hn::LoadU(d, gradients + i);
      auto hessian = hn::LoadU(d, hessians + i);
      const auto noise = dither == nullptr ? hn::Zero(d) : hn::LoadU(d, dither + i);
      const auto g = hn::Add(hn::Mul(gradient, hn::Set(d, packing.gradient_scale)), noise);
      const auto h = hn::Max(hn::Add(hn::Mul(hessian, hn::Set(d, packing.hessian_scale)), noise),
                             hn::Set(d, packing.least_hessian));
      const auto high = hn::ShiftLeftSame(hn::BitCast(bits, hn::Add(g, hn::Set(d, rounder))), value_bits);
      const auto low = hn::BitCast(bits, hn::Add(h, hn::Set(d, rounder)));
      hn::StoreU(hn::Add(hn::Add(high, low), hn::Set(bits, offset)), bits, cells + i);
      if (copies != nullptr) {
        gradient = hn::Mul(gradient, hn::LoadU(d, copies + i));
        hessian = hn::Mul(hessian, hn::LoadU(d, copies + i));
      }
      signed_sum = hn::Add(signed_sum, gradient);
      absolute_sum = hn::Add(absolute_sum, hn::Abs(gradient));
      hessian_sum = hn::Add(hessian_sum, hessian);
    }
    sums.gradient += hn::GetLane(hn::SumOfLanes(d, signed_sum));
    sums.absolute_gradient += hn::GetLane(hn::SumOfLanes(d, absolute_sum));
    sums.hessian += hn::GetLane(hn::SumOfLanes(d, hessian_sum));
  };
  const hn::ScalableTag<double> d;
  const std::size_t whole = rows - rows % hn::Lanes(d);
  Magnitudes sums;
  pack(d, 0, whole, sums);
  pack(hn::CappedTag<double, 1>(), whole, rows, sums);
  return sums;
}

void combine_cells(Cell* cells, const Cell* others, std::size_t count, bool subtract) {
  for_lanes(count, [&](auto d, std::size_t i) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> bits;
    const auto own = hn::LoadU(bits, cells + i);
    const auto other = hn::LoadU(bits, others + i);
    hn::StoreU(subtract ? hn::Sub(own, other) : hn::Add(own, other), bits, cells + i);
  });
}

using Reals = hn::CappedTag<float, panel_width>;
using Wholes = hn::RebindToSigned<Reals>;

// Moves the cut up one bin at a time, with a column in each lane. With a and b for each side's hessian plus the
// penalty, a cut's gain rises with (left gradient - total gradient * a / (a + b))^2 / (a * b), in which floats lose
// little to cancellation.
template <bool missing_left, bool may_overflow>
HWY_INLINE void scan_bins(const Cell* panel, std::size_t bins, Cell total, const CutRules& rules, hn::Vec<Reals>& best,
                          hn::Vec<Wholes>& best_bin) {
  using hn::Add, hn::And, hn::Gt, hn::Mul, hn::Set, hn::Sub;
  const Reals f;
  const Wholes d;
  const hn::RebindToUnsigned<Reals> u;
  const CellLayout layout = rules.layout;
  const auto count_bits = Set(u, layout.count_bits);
  const auto other_bits = Set(u, 32 - layout.count_bits);
  const auto spare_bits = Set(d, layout.count_bits / 2);
  const auto half_row = Set(u, 1U << (31 - layout.count_bits));
  const auto hessian_mask = Set(u, (1U << layout.value_bits()) - 1);
  const auto all_rows = static_cast<std::int32_t>(layout.count(total));
  const auto all_hessian = static_cast<std::int32_t>(layout.hessian(total));
  const auto step =
      Set(f, static_cast<float>(layout.gradient(total)) / (static_cast<float>(all_hessian) + 2 * rules.l2));
  const auto l2 = Set(f, rules.l2);
  const auto too_few = Set(d, rules.least_rows - 1);
  const auto too_light = Set(d, rules.least_hessian - 1);
  const auto in_doubt = Set(d, rules.ample_hessian - 1);
  const auto count_mask = Set(d, (1 << layout.count_bits) - 1);

  auto rows = hn::Zero(d);
  auto gradient = hn::Zero(d);
  auto hessian = hn::Zero(d);
  const auto take = [&](std::size_t bin) HWY_ATTR {
    hn::Vec<decltype(u)> low, high;
    hn::LoadInterleaved2(u, reinterpret_cast<const std::uint32_t*>(panel + bin * panel_width), low, high);
    rows = Add(rows, hn::BitCast(d, Add(high, half_row) >> other_bits));
    gradient = Add(gradient, hn::BitCast(d, hn::Or(high << count_bits, low >> other_bits)) >> spare_bits);
    hessian = Add(hessian, hn::BitCast(d, And(low, hessian_mask)));
  };
  if (missing_left) take(0);
  auto cut = hn::Zero(d);
  for (std::size_t bin = 1; bin < bins; ++bin) {
    take(bin);
    cut = Add(cut, Set(d, missing_left ? -1 : 1));
    const auto right_hessian = Sub(Set(d, all_hessian), hessian);
    const auto right_rows = Sub(Set(d, all_rows), rows);
    auto allowed = Gt(hn::Min(hessian, right_hessian), too_light);
    if (may_overflow) {
      allowed = And(allowed, And(hn::Or(Gt(rows, too_few), Gt(hessian, in_doubt)),
                                 hn::Or(Gt(And(right_rows, count_mask), too_few), Gt(right_hessian, in_doubt))));
    } else {
      allowed = And(allowed, Gt(hn::Min(rows, right_rows), too_few));
    }
    const auto a = Add(hn::ConvertTo(f, hessian), l2);
    const auto b = Add(hn::ConvertTo(f, right_hessian), l2);
    const auto surplus = Sub(hn::ConvertTo(f, gradient), Mul(step, a));
    const auto merit = hn::IfThenElseZero(hn::RebindMask(f, allowed), hn::Div(Mul(surplus, surplus), Mul(a, b)));
    best_bin = hn::IfThenElse(hn::RebindMask(d, Gt(merit, best)), cut, best_bin);
    best = hn::Max(best, merit);
  }
}

void scan_panel(const Cell* panel, std::size_t columns, std::size_t bins, bool any_missing, Cell total,
                const CutRules rules, PanelCuts& cuts) {
  const Reals f;
  for (std::size_t first = 0; first < columns; first += hn::Lanes(f)) {
    auto best = hn::Zero(f);
    auto best_bin = hn::Zero(Wholes());
    if (rules.may_overflow) {
      scan_bins<false, true>(panel + first, bins, total, rules, best, best_bin);
      if (any_missing) scan_bins<true, true>(panel + first, bins, total, rules, best, best_bin);
    } else {
      scan_bins<false, false>(panel + first, bins, total, rules, best, best_bin);
      if (any_missing) scan_bins<true, false>(panel + first, bins, total, rules, best, best_bin);
    }
    hn::StoreU(best, f, cuts.merit.data() + first);
    hn::StoreU(best_bin, Wholes(), cuts.last_left.data() + first);
  }
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

static_assert(std::endian::native == std::endian::little, "the scan reads a cell as its low half, then its high half");

HWY_EXPORT(pack_rows);
HWY_EXPORT(combine_cells);
HWY_EXPORT(scan_panel);

namespace {

// Several columns at a time share the loads of a row and its cell, and hide each other's latency.
template <std::size_t width>
void add_columns(const std::uint8_t* const* columns, std::size_t stride, std::span<const std::uint32_t> rows,
                 const Cell* cells, Cell* HWY_RESTRICT panel) {
  std::array<const std::uint8_t*, width> bins{};
  std::copy_n(columns, width, bins.begin());
  const auto add_row = [&](std::size_t row, std::size_t place) {
    const Cell cell = cells[row];
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < width; ++j) panel[bins[j][place] * panel_width + j] += cell;
  };
  if (stride == 1) {
    for (const std::size_t row : rows) add_row(row, row);
    return;
  }
  constexpr std::size_t ahead = 48;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t later = rows[std::min(i + ahead, rows.size() - 1)];
    hwy::Prefetch(cells + later);
    hwy::Prefetch(bins[width - 1] + later * stride);
    add_row(rows[i], rows[i] * stride);
  }
}

}  // namespace

Magnitudes pack_cells(const Packing& packing, const double* gradients, const double* hessians, const double* dither,
                      const double* copies, std::size_t rows, Cell* cells) {
  return HWY_DYNAMIC_DISPATCH(pack_rows)(packing, gradients, hessians, dither, copies, rows, cells);
}

void add_to_panel(std::span<const std::uint8_t* const> columns, std::size_t stride, std::span<const std::uint32_t> rows,
                  const Cell* cells, Cell* panel) {
  static constexpr std::array by_width{add_columns<1>, add_columns<2>, add_columns<3>, add_columns<4>,
                                       add_columns<5>, add_columns<6>, add_columns<7>, add_columns<8>};
  const std::size_t first = columns.size() > by_width.size() ? (columns.size() + 1) / 2 : columns.size();
  by_width[first - 1](columns.data(), stride, rows, cells, panel);
  if (first < columns.size())
    by_width[columns.size() - first - 1](columns.data() + first, stride, rows, cells, panel + first);
}

void add_cells(Cell* to, const Cell* more, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(combine_cells)(to, more, count, false);
}

void subtract_cells(Cell* from, const Cell* part, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(combine_cells)(from, part, count, true);
}

PanelCuts best_cuts(const Cell* panel, std::size_t columns, std::size_t bins, bool any_missing, Cell total,
                    const CutRules& rules) {
  PanelCuts cuts{};
  HWY_DYNAMIC_DISPATCH(scan_panel)(panel, columns, bins, any_missing, total, rules, cuts);
  return cuts;
}

}  // namespace winze
#endif
