#include "winze/kernels/shap.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/shap.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// At each point of the rule, an edge has a `flow`: on the way down the probability of getting there, and on the way
// back that times the mean leaf below. `known` is the probability that the edge's column is known, given that the row
// got there; it counts only while the row agrees with every split on that column so far.
HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, shap_row_step>;
using Vector = hn::Vec<Doubles>;
using Mask = hn::Mask<Doubles>;
constexpr Doubles d;

HWY_INLINE Vector known_at(Vector point, double reach) {
  return hn::Div(point, hn::Add(hn::Mul(hn::Set(d, reach), hn::Sub(hn::Set(d, 1), point)), point));
}

HWY_INLINE void divide_flow(Vector flow, Vector known, Vector left_share, Mask agrees, Mask left, double* to_left,
                            double* to_right) {
  const Vector steered = hn::IfThenElseZero(agrees, hn::Mul(flow, known));
  const Vector drifting = hn::Mul(left_share, hn::Sub(flow, steered));
  const Vector went_left = hn::IfThenElse(left, hn::Add(drifting, steered), drifting);
  hn::Store(went_left, d, to_left);
  hn::Store(hn::Sub(flow, went_left), d, to_right);
}

HWY_INLINE Mask goes_left(const ShapTree& tree, const ShapSplit& split, Vector values) {
  if (split.level_bits < 0) {
    const Vector threshold = hn::Set(d, split.threshold);
    return split.missing_left ? hn::Not(hn::Gt(values, threshold)) : hn::Le(values, threshold);
  }
  const hn::RebindToUnsigned<Doubles> du;
  const hn::RebindToSigned<Doubles> di;
  const std::uint64_t* words = tree.level_bits.data() + split.level_bits;
  const auto codes = hn::ConvertTo(di, values);
  const auto word = split.many_levels ? hn::GatherIndex(du, words, hn::ShiftRight<6>(codes)) : hn::Set(du, words[0]);
  const auto shifted = hn::Shr(word, hn::And(hn::BitCast(du, codes), hn::Set(du, 63)));
  return hn::RebindMask(d, hn::TestBit(shifted, hn::Set(du, 1)));
}

// One tree on a few vectors of rows: enough to pay for reading a split, and few enough to stay in the first cache.
struct RowWalk {
  static constexpr std::size_t vectors = 4;

  const ShapTree& tree;
  const double* known;  // by edge, then point
  double* flows;        // by slot, then vector, then point
  double* agreeing;     // by slot, then vector: all bits set in the rows that agree
  std::size_t stride;
};

// `fixed_points` is the rule's size, or 0 where that is known only at run time.
template <std::size_t fixed_points>
void walk_rows(const RowWalk& walk, const double* inputs, double* outputs, std::size_t rows) {
  const ShapTree& tree = walk.tree;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t points = fixed_points != 0 ? fixed_points : tree.rule->size;
  const std::size_t width = RowWalk::vectors * lanes;
  for (std::size_t row = 0; row < rows; row += lanes) {
    hn::Store(hn::VecFromMask(d, hn::FirstN(d, lanes)), d, walk.agreeing + row);
    for (std::size_t q = 0; q < points; ++q) {
      hn::Store(hn::Set(d, tree.rule->weights[q]), d, walk.flows + row * points + q * lanes);
    }
  }
  for (const std::int32_t step : tree.walk) {
    const std::size_t index = step >= 0 ? step : ~step;
    const ShapSplit split = tree.splits[index];
    double* HWY_RESTRICT flow = walk.flows + split.slot * width * points;
    double* HWY_RESTRICT flow_left = walk.flows + split.left_slot() * width * points;
    double* HWY_RESTRICT flow_right = flow_left + width * points;
    const double* agreeing = walk.agreeing + split.earlier_slot * width;
    double* agreeing_left = walk.agreeing + split.left_slot() * width;
    const double* HWY_RESTRICT known = walk.known + split.earlier_edge * points;
    if (step >= 0) {
      const double* values = inputs + split.input * walk.stride;
      const Vector share = hn::Set(d, split.left_share);
      for (std::size_t row = 0; row < rows; row += lanes) {
        const Mask agrees = hn::MaskFromVec(hn::Load(d, agreeing + row));
        const Mask left = goes_left(tree, split, hn::LoadU(d, values + row));
        hn::Store(hn::VecFromMask(d, hn::And(left, agrees)), d, agreeing_left + row);
        hn::Store(hn::VecFromMask(d, hn::AndNot(left, agrees)), d, agreeing_left + width + row);
        HWY_UNROLL(8)
        for (std::size_t q = 0; q < points; ++q) {
          const std::size_t at = row * points + q * lanes;
          divide_flow(hn::Load(d, flow + at), hn::Set(d, known[q]), share, agrees, left, flow_left + at,
                      flow_right + at);
        }
      }
      continue;
    }
    const double* HWY_RESTRICT known_left = walk.known + (2 * index + 1) * points;
    const double* HWY_RESTRICT known_right = known_left + points;
    double* sums = outputs + split.output * walk.stride;
    for (std::size_t row = 0; row < rows; row += lanes) {
      const Mask left = hn::MaskFromVec(hn::Load(d, agreeing_left + row));
      Vector change = hn::Zero(d);
      HWY_UNROLL(8)
      for (std::size_t q = 0; q < points; ++q) {
        const std::size_t at = row * points + q * lanes;
        const Vector from_left = hn::Mul(hn::Load(d, flow_left + at), hn::Set(d, split.value[0]));
        const Vector from_right = hn::Mul(hn::Load(d, flow_right + at), hn::Set(d, split.value[1]));
        const Vector both = hn::Add(from_left, from_right);
        hn::Store(both, d, flow + at);
        const Vector own = hn::IfThenElse(left, hn::Mul(from_left, hn::Set(d, known_left[q])),
                                          hn::Mul(from_right, hn::Set(d, known_right[q])));
        change = hn::Add(change, hn::Sub(own, hn::Mul(both, hn::Set(d, known[q]))));
      }
      const Vector counted = hn::And(hn::Load(d, agreeing + row), change);
      hn::StoreU(hn::Add(hn::LoadU(d, sums + row), counted), d, sums + row);
    }
  }
}

// Grows to the largest size asked for, and keeps nothing when it does.
class Scratch {
 public:
  double* sized(std::size_t size) {
    if (size > size_) {
      size_ = 2 * size;
      memory_ = hwy::AllocateAligned<double>(size_);
      if (!memory_) throw std::bad_alloc();
    }
    return memory_.get();
  }

 private:
  std::size_t size_ = 0;
  hwy::AlignedFreeUniquePtr<double[]> memory_;
};

void add_shap_of_rows(std::span<const ShapTree> trees, const double* inputs, double* outputs, std::size_t rows) {
  constexpr decltype(&walk_rows<0>) walkers[] = {walk_rows<0>, walk_rows<0>, walk_rows<2>, walk_rows<3>,
                                                 walk_rows<4>, walk_rows<5>, walk_rows<6>};
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t width = RowWalk::vectors * lanes;
  Scratch known_memory;
  Scratch slot_memory;
  for (const ShapTree& tree : trees) {
    const std::size_t points = tree.rule->size;
    double* known = known_memory.sized((2 * tree.splits.size() + 1) * points + lanes);
    std::copy_n(tree.rule->points.data(), points, known);
    for (std::size_t edge = 1; edge <= 2 * tree.splits.size(); ++edge) {
      const double reach = tree.splits[(edge - 1) / 2].reach[(edge - 1) % 2];
      for (std::size_t q = 0; q < points; q += lanes) {
        hn::StoreU(known_at(hn::LoadU(d, &tree.rule->points[q]), reach), d, known + edge * points + q);
      }
    }
    double* flows = slot_memory.sized(tree.slots * width * (points + 1));
    const RowWalk walk{tree, known, flows, flows + tree.slots * width * points, rows};
    for (std::size_t row = 0; row < rows; row += width) {
      walkers[points < std::size(walkers) ? points : 0](walk, inputs + row, outputs + row, std::min(width, rows - row));
    }
  }
}

// Both passes run along the array of splits without a branch on the row's path, which no predictor could learn.
template <std::size_t fixed_vectors>
void walk_row(const ShapTree& tree, const double* inputs, double* outputs, Scratch& scratch) {
  const std::size_t lanes = hn::Lanes(d);
  const ShapRule& rule = *tree.rule;
  const std::size_t padded = (fixed_vectors != 0 ? fixed_vectors : (rule.size + lanes - 1) / lanes) * lanes;
  const std::size_t count = tree.splits.size();
  const std::size_t edges = 2 * count + 1;
  double* HWY_RESTRICT flows = scratch.sized((2 * edges + 1) * padded + edges);
  double* HWY_RESTRICT known = flows + edges * padded;
  double* HWY_RESTRICT changes = known + edges * padded;
  double* HWY_RESTRICT agreeing = changes + padded;  // 1 or 0
  std::copy_n(rule.weights.data(), padded, flows);
  std::copy_n(rule.points.data(), padded, known);
  agreeing[0] = 1;
  const auto is_set = [](double flag) HWY_ATTR { return hn::Gt(hn::Set(d, flag), hn::Zero(d)); };
  for (std::size_t i = count; i-- > 0;) {
    const ShapSplit& split = tree.splits[i];
    const Mask left = goes_left(tree, split, hn::Set(d, inputs[split.input]));
    const double agrees = agreeing[split.earlier_edge];
    agreeing[2 * i + 1] = hn::GetLane(hn::IfThenElseZero(left, hn::Set(d, agrees)));
    agreeing[2 * i + 2] = agrees - agreeing[2 * i + 1];
    // Only the row's own branch can agree, so both edges may hold its probability.
    const double reach = hn::GetLane(hn::IfThenElse(left, hn::Set(d, split.reach[0]), hn::Set(d, split.reach[1])));
    for (std::size_t q = 0; q < padded; q += lanes) {
      const std::size_t at = (2 * i + 1) * padded + q;
      const Vector own = known_at(hn::LoadU(d, &rule.points[q]), reach);
      hn::Store(own, d, known + at);
      hn::Store(own, d, known + at + padded);
      divide_flow(hn::Load(d, flows + split.edge * padded + q), hn::Load(d, known + split.earlier_edge * padded + q),
                  hn::Set(d, split.left_share), is_set(agrees), left, flows + at, flows + at + padded);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    const ShapSplit& split = tree.splits[i];
    for (std::size_t q = 0; q < padded; q += lanes) {
      const std::size_t at = (2 * i + 1) * padded + q;
      const Vector from_left = hn::Mul(hn::Load(d, flows + at), hn::Set(d, split.value[0]));
      const Vector from_right = hn::Mul(hn::Load(d, flows + at + padded), hn::Set(d, split.value[1]));
      const Vector both = hn::Add(from_left, from_right);
      hn::Store(both, d, flows + split.edge * padded + q);
      const Vector own =
          hn::Mul(hn::IfThenElse(is_set(agreeing[2 * i + 1]), from_left, from_right), hn::Load(d, known + at));
      const Vector change = hn::Sub(own, hn::Mul(both, hn::Load(d, known + split.earlier_edge * padded + q)));
      hn::Store(hn::IfThenElseZero(is_set(agreeing[split.earlier_edge]), change), d, changes + q);
    }
    double change = changes[0];
    for (std::size_t q = 1; q < rule.size; ++q) change += changes[q];
    outputs[split.output] += change;
  }
}

void add_shap_of_row(std::span<const ShapTree> trees, const double* inputs, double* outputs) {
  Scratch scratch;
  for (const ShapTree& tree : trees) {
    (tree.rule->size <= hn::Lanes(d) ? walk_row<1> : walk_row<0>)(tree, inputs, outputs, scratch);
  }
}

}  // namespace
}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(add_shap_of_rows);
HWY_EXPORT(add_shap_of_row);

void add_shap_of_rows(std::span<const ShapTree> trees, const double* inputs, double* outputs, std::size_t rows) {
  HWY_DYNAMIC_DISPATCH(add_shap_of_rows)(trees, inputs, outputs, rows);
}

void add_shap_of_row(std::span<const ShapTree> trees, const double* inputs, double* outputs) {
  HWY_DYNAMIC_DISPATCH(add_shap_of_row)(trees, inputs, outputs);
}

}  // namespace winze
#endif
