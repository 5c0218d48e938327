#include "winze/kernels/pair_screen.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/pair_screen.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

using Floats = hn::CappedTag<float, tile_width>;
using Integers = hn::RebindToSigned<Floats>;

constexpr std::size_t cut_count = 7;
constexpr std::size_t rows_per_sum = 1024;  // the most that the packed fields can add up
constexpr std::size_t rows_per_step = 128;  // of a formula with several steps, whose stack then stays in cache

using Lanes = std::array<float, tile_width>;

// Sums over the rows below each cut; the last entry is over all rows.
struct Tally {
  std::array<Lanes, cut_count> cuts;
  std::array<Lanes, cut_count + 1> gradient = {};
  std::array<Lanes, cut_count + 1> hessian = {};
};

// Batcher's merge exchange network for `cut_rows` values.
constexpr auto sorting_network = [] {
  struct {
    std::array<std::array<std::uint8_t, 2>, 192> pairs = {};
    std::size_t size = 0;
  } network;
  for (std::size_t p = 1; p < cut_rows; p *= 2) {
    for (std::size_t k = p; k > 0; k /= 2) {
      for (std::size_t j = k % p; j + k < cut_rows; j += 2 * k) {
        for (std::size_t i = j; i < j + k && i + k < cut_rows; ++i) {
          if (i / (2 * p) != (i + k) / (2 * p)) continue;
          network.pairs[network.size++] = {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i + k)};
        }
      }
    }
  }
  return network;
}();

// value_at(row, lane) gives the candidates' values, from `lane` on.
template <class Values>
HWY_INLINE void choose_cuts(const Values& value_at, Tally& tally) {
  const Floats d;
  for (std::size_t lane = 0; lane < tile_width; lane += hn::Lanes(d)) {
    HWY_ALIGN float sorted[cut_rows][tile_width];
    for (std::size_t row = 0; row < cut_rows; ++row) {
      hn::Store(compute<Op::fill>(d, value_at(row, lane), hn::Set(d, INFINITY)), d, sorted[row]);
    }
    for (std::size_t step = 0; step < sorting_network.size; ++step) {
      float* low = sorted[sorting_network.pairs[step][0]];
      float* high = sorted[sorting_network.pairs[step][1]];
      const auto a = hn::Load(d, low);
      const auto b = hn::Load(d, high);
      hn::Store(hn::Min(a, b), d, low);
      hn::Store(hn::Max(a, b), d, high);
    }
    for (std::size_t cut = 0; cut < cut_count; ++cut) {
      hn::StoreU(hn::Load(d, sorted[4 * cut + 3]), d, &tally.cuts[cut][lane]);
    }
  }
}

HWY_INLINE void add_unpacked(hn::Vec<Integers> packed, float* gradient, float* hessian) {
  const Floats d;
  const auto low_bits = hn::And(packed, hn::Set(Integers(), (1 << screen_hessian_bits) - 1));
  hn::StoreU(hn::Add(hn::LoadU(d, gradient), hn::ConvertTo(d, hn::ShiftRight<screen_hessian_bits>(packed))), d,
             gradient);
  hn::StoreU(hn::Add(hn::LoadU(d, hessian), hn::ConvertTo(d, low_bits)), d, hessian);
}

HWY_INLINE hn::Vec<Integers> add_where(hn::Mask<Floats> mask, hn::Vec<Integers> sum, hn::Vec<Integers> packed) {
  const auto where = hn::RebindMask(Integers(), mask);
#if HWY_TARGET <= HWY_AVX3
  return hn::IfThenElse(where, hn::Add(sum, packed), sum);  // one masked instruction
#else
  return hn::Add(sum, hn::And(hn::VecFromMask(Integers(), where), packed));
#endif
}

// Scalable vectors cannot be kept in arrays, hence the numbered variables.
template <class Values>
HWY_INLINE void add_rows(const Values& value_at, const std::int32_t* packed, std::size_t first, std::size_t last,
                         Tally& tally) {
  const Floats d;
  const Integers di;
  for (std::size_t lane = 0; lane < tile_width; lane += hn::Lanes(d)) {
    const auto cut = [&](std::size_t k) HWY_ATTR { return hn::LoadU(d, &tally.cuts[k][lane]); };
    const auto c0 = cut(0), c1 = cut(1), c2 = cut(2), c3 = cut(3), c4 = cut(4), c5 = cut(5), c6 = cut(6);
    auto s0 = hn::Zero(di), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, all = s0;
    for (std::size_t row = first; row < last; ++row) {
      const auto value = value_at(row, lane);
      const auto gradient = hn::Set(di, packed[row]);
      // Strict and loose comparisons alternate, so that a pile of equal values gets a bin of its own.
      s0 = add_where(hn::Lt(value, c0), s0, gradient);
      s1 = add_where(hn::Le(value, c1), s1, gradient);
      s2 = add_where(hn::Lt(value, c2), s2, gradient);
      s3 = add_where(hn::Le(value, c3), s3, gradient);
      s4 = add_where(hn::Lt(value, c4), s4, gradient);
      s5 = add_where(hn::Le(value, c5), s5, gradient);
      s6 = add_where(hn::Lt(value, c6), s6, gradient);
      all = hn::Add(all, gradient);
    }
    std::size_t k = 0;
    const auto keep = [&](auto... sums) HWY_ATTR {
      ((add_unpacked(sums, &tally.gradient[k][lane], &tally.hessian[k][lane]), ++k), ...);
    };
    keep(s0, s1, s2, s3, s4, s5, s6, all);
  }
}

void write_scores(const Tally& tally, float* scores) {
  const Floats d;
  const auto prior = hn::Set(d, 4.0F * largest_screen_hessian);  // keeps a bin of a row or two from scoring
  for (std::size_t lane = 0; lane < tile_width; lane += hn::Lanes(d)) {
    const auto mean = hn::Div(hn::LoadU(d, &tally.gradient.back()[lane]), hn::LoadU(d, &tally.hessian.back()[lane]));
    auto score = hn::Zero(d), gradient_below = score, hessian_below = score;
    for (std::size_t k = 0; k <= cut_count; ++k) {
      // A strict cut that equals the loose one before it adds no rows.
      const auto advances = hn::Gt(hn::LoadU(d, &tally.hessian[k][lane]), hessian_below);
      const auto h = hn::IfThenElseZero(advances, hn::Sub(hn::LoadU(d, &tally.hessian[k][lane]), hessian_below));
      const auto g = hn::IfThenElseZero(advances, hn::Sub(hn::LoadU(d, &tally.gradient[k][lane]), gradient_below));
      const auto centred = hn::Sub(g, hn::Mul(mean, h));
      score = hn::Add(score, hn::Div(hn::Mul(centred, centred), hn::Add(h, prior)));
      gradient_below = hn::Add(gradient_below, g);
      hessian_below = hn::Add(hessian_below, h);
    }
    hn::StoreU(score, d, scores + lane);
  }
}

// One operator: the candidates never leave the registers.
template <Op op>
void tally_fused(const float* single, const float* tile, std::span<const std::int32_t> packed, Tally& tally) {
  const auto value_at = [=](std::size_t row, std::size_t lane) HWY_ATTR {
    const Floats d;
    return compute<op>(d, hn::Set(d, single[row]), hn::LoadU(d, tile + row * tile_width + lane));
  };
  choose_cuts(value_at, tally);
  for (std::size_t first = 0; first < packed.size(); first += rows_per_sum) {
    add_rows(value_at, packed.data(), first, std::min(packed.size(), first + rows_per_sum), tally);
  }
}

// Leaves the formula's values on `count` rows at the bottom of `stack`.
void run_steps(std::span<const PairStep> formula, const PairOperands& operands, std::size_t first, std::size_t count,
               float* stack) {
  constexpr std::size_t level = rows_per_step * tile_width;
  const std::size_t size = count * tile_width;
  float* vacant = stack;
  for (const PairStep& step : formula) {
    if (step.op == Op::constant) {
      std::fill_n(vacant, size, step.constant);
    } else if (step.op == Op::column && step.from_tile) {
      std::copy_n(operands.tile[step.view] + first * tile_width, size, vacant);
    } else if (step.op == Op::column) {
      const float* single = operands.single[step.view] + first;
      for (std::size_t row = 0; row < count; ++row) std::fill_n(vacant + row * tile_width, tile_width, single[row]);
    } else {
      const float* right = vacant - level;
      vacant -= step.op >= Op::negate ? level : 2 * level;
      compute_all(step.op, vacant, right, vacant, size);
    }
    vacant += level;
  }
}

void tally_steps(std::span<const PairStep> formula, const PairOperands& operands, std::vector<float>& scratch,
                 Tally& tally) {
  scratch.resize(std::max(scratch.size(), (formula.size() / 2 + 1) * rows_per_step * tile_width));
  const auto value_at = [values = scratch.data()](std::size_t row, std::size_t lane)
                            HWY_ATTR { return hn::LoadU(Floats(), values + row * tile_width + lane); };
  for (std::size_t first = 0; first < operands.gradients.size(); first += rows_per_step) {
    const std::size_t count = std::min(rows_per_step, operands.gradients.size() - first);
    run_steps(formula, operands, first, count, scratch.data());
    if (first == 0) choose_cuts(value_at, tally);
    add_rows(value_at, operands.gradients.data() + first, 0, count, tally);
  }
}

}  // namespace

void score_tile_on_target(std::span<const PairStep> formula, const PairOperands& operands, float* scores,
                          std::vector<float>& scratch) {
  Tally tally;
  const bool one_operator = formula.size() == 3 && formula[0].op == Op::column && !formula[0].from_tile &&
                            formula[1].op == Op::column && formula[1].from_tile;
  if (one_operator) {
    with_op<Op::add, Op::fill>(formula[2].op, [&](auto known) HWY_ATTR {
      tally_fused<known.value>(operands.single[formula[0].view], operands.tile[formula[1].view], operands.gradients,
                               tally);
    });
  } else {
    tally_steps(formula, operands, scratch, tally);
  }
  write_scores(tally, scores);
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(score_tile_on_target);

void score_tile(std::span<const PairStep> formula, const PairOperands& operands, std::span<float, tile_width> scores,
                std::vector<float>& scratch) {
  HWY_DYNAMIC_DISPATCH(score_tile_on_target)(formula, operands, scores.data(), scratch);
}

}  // namespace winze
#endif
