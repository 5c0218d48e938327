#include "winze/kernels/cuts.h"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/cuts_many_rows.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/cut_merit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

using Keys = hn::CappedTag<std::int32_t, 16>;

constexpr std::size_t padding = 16;  // keys are made up to a whole vector

// Calls step(i) for vectors that cover `count` keys, of which there must be a vector's worth. The last may overlap.
template <class Step>
HWY_INLINE void for_keys(std::size_t count, const Step& step) {
  const std::size_t lanes = hn::Lanes(Keys());
  for (std::size_t i = 0; i + lanes < count; i += lanes) step(i);
  step(count - lanes);
}

template <class Item>
HWY_INLINE Item* at_least(std::vector<Item>& items, std::size_t count) {
  if (items.size() < count) items.resize(count);
  return items.data();
}

// Numbers the distinct known keys from 1, by marking them in a bitmap; returns how many there are.
std::int32_t rank_keys(const std::int32_t* keys, std::size_t count, std::int32_t low, std::int32_t high,
                       std::int32_t* HWY_RESTRICT ranks, CutScratch& scratch) {
  std::uint64_t* HWY_RESTRICT seen = scratch.seen.data();
  std::int32_t* HWY_RESTRICT before = scratch.seen_before.data();
  std::fill(seen + low / 64, seen + high / 64 + 1, 0);
  for (std::size_t i = 0; i < count; ++i) seen[keys[i] >> 6] |= std::uint64_t{1} << (keys[i] & 63);
  seen[0] &= ~std::uint64_t{1};
  std::int32_t distinct = 0;
  for (std::int32_t word = low / 64; word <= high / 64; ++word) {
    before[word] = distinct;
    distinct += static_cast<std::int32_t>(hwy::PopCount(seen[word]));
  }
  for (std::size_t i = 0; i < count; ++i) {
    ranks[i] = before[keys[i] >> 6] + static_cast<std::int32_t>(hwy::PopCount(seen[keys[i] >> 6] << (~keys[i] & 63)));
  }
  return distinct;
}

// For a few rows: one more than the number of smaller keys.
void count_smaller(const std::int32_t* keys, std::size_t count, std::int32_t* HWY_RESTRICT ranks) {
  const Keys d;
  for_keys(count, [&](std::size_t i) HWY_ATTR {
    const auto own = hn::LoadU(d, keys + i);
    auto rank = Set(d, 1);
    HWY_UNROLL(4)
    for (std::size_t j = 0; j < count; ++j) rank = Add(rank, hn::ShiftRight<31>(Sub(Set(d, keys[j]), own)));
    hn::StoreU(Sub(Set(d, 2), rank), d, ranks + i);
  });
}

// Sets left[s] to the sum of the amounts in slots 0 to s. A slot has `ways` cells, which rows take in turn, so that
// a run of rows in one slot need not wait for each other.
template <std::size_t ways>
HWY_INLINE void cumulate_in_ways(const std::int32_t* cell_of, const Amount* amounts, std::size_t count,
                                 std::size_t slots, Amount* HWY_RESTRICT cells, Amount* HWY_RESTRICT left) {
  const hn::CappedTag<double, 2> d;
  for (std::size_t part = 0; part < 2; part += hn::Lanes(d)) {
    const auto at = [part](auto* amount) { return &amount->weight + part; };
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < count; ++i) {
      double* cell = at(cells + static_cast<std::uint32_t>(cell_of[i]));
      hn::Store(Add(hn::Load(d, cell), hn::Load(d, at(amounts + i))), d, cell);
    }
    auto sum = hn::Zero(d);
    for (std::size_t slot = 0; slot < slots; ++slot) {
      HWY_UNROLL(4)
      for (std::size_t way = 0; way < ways; ++way) {
        sum = Add(sum, hn::Load(d, at(cells + slot * ways + way)));
        hn::Store(hn::Zero(d), d, at(cells + slot * ways + way));
      }
      hn::Store(sum, d, at(left + slot));
    }
  }
}

// For Gini with many classes: sorts the rows by slot and moves them left one by one, which changes one class's square.
// Writes each slot's weight, rows, and left and right sums of squares, `stride` apart; an empty slot gets no weight.
void sweep_rows(const NodeRows& node, const std::int32_t* slot_of, std::size_t slots, std::size_t stride,
                double* HWY_RESTRICT sides, CutScratch& scratch) {
  const std::size_t count = node.amounts.size();
  std::uint32_t* HWY_RESTRICT starts = at_least(scratch.starts, slots + 1);
  auto* HWY_RESTRICT sorted = at_least(scratch.sorted, count);
  Amount* HWY_RESTRICT classes = at_least(scratch.left, node.runs.size());  // the weight on the left and on the right
  std::fill_n(starts, slots + 1, 0);
  std::fill_n(sides, stride, 0);
  for (std::size_t i = 0; i < count; ++i) ++starts[slot_of[i] + 1];
  std::partial_sum(starts, starts + slots, starts);
  double weight = 0, rows = 0, left = 0, right = 0;
  for (std::uint32_t run = 0, i = 0; run < node.runs.size(); ++run) {
    for (const std::size_t end = node.runs[run].end; i < end; ++i) sorted[starts[slot_of[i]]++] = {i, run};
    classes[run] = {0, node.runs[run].weight};
    right += node.runs[run].weight * node.runs[run].weight;
  }
  for (const auto& [i, run] : std::span(sorted, count)) {
    const Amount row = node.amounts[i];
    const Amount before = classes[run];
    const Amount after = classes[run] = {before.weight + row.weight, before.value - row.weight};
    double* own = sides + slot_of[i];
    own[0] = weight += row.weight;
    own[stride] = rows += row.value;
    own[2 * stride] = left += row.weight * (before.weight + after.weight);
    own[3 * stride] = right -= row.weight * (before.value + after.value);
  }
}

// A pass over the slots for each class, against about three over the rows.
HWY_INLINE bool sweeping_is_faster(const NodeRows& node, std::size_t slots) {
  return node.runs.size() * (slots + 16) > 3 * node.amounts.size();
}

// The best slot to end the left side with, in place of a key.
template <Measure measure>
Cut best_slot(const NodeRows node, const std::int32_t* cell_of, std::size_t slots, std::size_t ways,
              CutScratch& scratch) {
  const Reals d;
  const std::size_t padded = (slots + 7) / 8 * 8;
  Amount* cells = at_least(scratch.cells, slots * ways);
  Amount* left = at_least(scratch.left, padded);
  double* sides = at_least(scratch.sides, 4 * padded);
  for (std::size_t i = 1; i <= 8; ++i) left[padded - i] = {};
  const auto cumulate = [&](const Amount* amounts, std::size_t begin, std::size_t end) HWY_ATTR {
    ways == 1 ? cumulate_in_ways<1>(cell_of + begin, amounts + begin, end - begin, slots, cells, left)
              : cumulate_in_ways<4>(cell_of + begin, amounts + begin, end - begin, slots, cells, left);
  };
  Real best = Set(d, no_merit);
  Real best_weight = hn::Zero(d);
  Real best_slots = hn::Zero(d);
  Real slot_numbers = hn::Iota(d, 0);
  const auto offer = [&](Real weight, Real rows, Real left_sum, Real right_sum) HWY_ATTR {
    const Real merit = merit_of<measure>(node, weight, rows, left_sum, right_sum);
    const auto wins = hn::Gt(merit, best);
    best = hn::IfThenElse(wins, merit, best);
    best_weight = hn::IfThenElse(wins, weight, best_weight);
    best_slots = hn::IfThenElse(wins, slot_numbers, best_slots);
    slot_numbers = Add(slot_numbers, Set(d, static_cast<double>(hn::Lanes(d))));
  };

  Real weight, value;
  if constexpr (measure == Measure::squared_error) {
    if (node.least_rows > 0) {
      cumulate(node.counts, 0, node.amounts.size());
      for (std::size_t slot = 0; slot < slots; ++slot) sides[slot] = left[slot].value;
    }
    cumulate(node.amounts.data(), 0, node.amounts.size());
    for (std::size_t slot = 0; slot < slots; slot += hn::Lanes(d)) {
      hn::LoadInterleaved2(d, &left[slot].weight, weight, value);
      offer(weight, hn::LoadU(d, sides + slot), value, value);
    }
  } else if (measure == Measure::gini && node.has_exact_squares && ways == 1 && sweeping_is_faster(node, slots)) {
    sweep_rows(node, cell_of, slots, padded, sides, scratch);
    for (const double* own = sides; own < sides + slots; own += hn::Lanes(d)) {
      offer(hn::LoadU(d, own), hn::LoadU(d, own + padded), hn::LoadU(d, own + 2 * padded),
            hn::LoadU(d, own + 3 * padded));
    }
  } else {
    std::size_t begin = 0;
    for (const ClassRun& run : node.runs) {
      cumulate(node.amounts.data(), begin, run.end);
      for (std::size_t slot = 0; slot < slots; slot += hn::Lanes(d)) {
        double* own = sides + 4 * slot;
        const std::size_t lanes = hn::Lanes(d);
        const auto load = [&](std::size_t part)
                              HWY_ATTR { return begin == 0 ? hn::Zero(d) : hn::LoadU(d, own + part * lanes); };
        Real all = load(0), rows = load(1), left_sum = load(2), right_sum = load(3);
        hn::LoadInterleaved2(d, &left[slot].weight, weight, value);
        add_class<measure>(weight, value, run.weight, all, rows, left_sum, right_sum);
        if (&run == &node.runs.back()) offer(all, rows, left_sum, right_sum);
        hn::StoreU(all, d, own);
        hn::StoreU(rows, d, own + lanes);
        hn::StoreU(left_sum, d, own + 2 * lanes);
        hn::StoreU(right_sum, d, own + 3 * lanes);
      }
      begin = run.end;
    }
  }
  const Real top = hn::MaxOfLanes(d, best);
  const Real first = hn::MinOfLanes(d, hn::IfThenElse(hn::Eq(best, top), best_slots, slot_numbers));
  const auto is_best = hn::And(hn::Eq(best, top), hn::Eq(best_slots, first));
  return {hn::GetLane(top), hn::GetLane(hn::SumOfLanes(d, hn::IfThenElseZero(is_best, best_weight))),
          static_cast<std::int32_t>(hn::GetLane(first))};
}

Cut cut_many(const NodeRows& node, std::int32_t* keys, bool missing_left, std::int32_t most_slots,
             CutScratch& scratch) {
  const Keys d;
  const std::size_t count = std::max(node.amounts.size(), padding);
  std::fill(keys + node.amounts.size(), keys + count, keys[0]);
  const auto key = [&](std::size_t i) HWY_ATTR { return hn::LoadU(d, keys + i); };
  const auto is_missing = [&](std::size_t i) HWY_ATTR { return hn::Eq(key(i), hn::Zero(d)); };
  auto lows = Set(d, key_past_all);
  auto highs = hn::Zero(d);
  auto gaps = hn::Zero(d);
  for_keys(count, [&](std::size_t i) HWY_ATTR {
    lows = hn::Min(lows, hn::IfThenElse(is_missing(i), lows, key(i)));
    highs = hn::Max(highs, key(i));
    gaps = hn::IfThenElse(is_missing(i), Set(d, 1), gaps);
  });
  const std::int32_t low = hn::GetLane(hn::MinOfLanes(d, lows));
  const std::int32_t high = hn::GetLane(hn::MaxOfLanes(d, highs));
  const bool has_missing = !hn::AllTrue(d, hn::Eq(gaps, hn::Zero(d)));
  if (high < low + (has_missing ? 0 : 1) || (missing_left && !has_missing)) return {no_merit, 0, 0};

  // A known key's slot is (source - origin) * stretch / 2^15.
  std::int32_t* cell_of = at_least(scratch.slots, 2 * count);
  const std::int32_t* source = keys;
  std::int32_t origin = low;
  std::int32_t stretch = 1 << 15;
  std::int32_t known = high - low + 1;
  if (most_slots > 0 && known > most_slots) {
    stretch = std::max<std::int32_t>(1, (std::int64_t{most_slots} << 15) / known);
    known = ((high - low) * stretch >> 15) + 1;
  } else if (static_cast<std::size_t>(known) > 2 * count + 64) {  // most slots would be empty, so keys are ranked
    const bool counting_is_faster = count * count < hn::Lanes(d) * (6 * count + known / 24);
    if (counting_is_faster) count_smaller(keys, count, cell_of + count);
    known = counting_is_faster ? static_cast<std::int32_t>(count)
                               : rank_keys(keys, count, low, high, cell_of + count, scratch);
    source = cell_of + count;
    origin = 1;
  }
  const std::int32_t slots = known + (has_missing ? 1 : 0);
  const int way_bits = count > 16 * static_cast<std::size_t>(slots) && slots <= 16 ? 2 : 0;
  const auto way = hn::And(hn::Iota(d, 0), Set(d, (1 << way_bits) - 1));
  for_keys(count, [&](std::size_t i) HWY_ATTR {
    const auto along = hn::ShiftRight<15>(Mul(Sub(hn::LoadU(d, source + i), Set(d, origin)), Set(d, stretch)));
    const auto slot =
        hn::IfThenElse(is_missing(i), Set(d, missing_left ? 0 : known), Add(along, Set(d, missing_left ? 1 : 0)));
    hn::StoreU(Add(hn::ShiftLeftSame(slot, way_bits), way), d, cell_of + i);
  });

  const auto search = node.measure == Measure::squared_error ? best_slot<Measure::squared_error>
                      : node.measure == Measure::gini        ? best_slot<Measure::gini>
                                                             : best_slot<Measure::entropy>;
  Cut cut = search(node, cell_of, slots, std::size_t{1} << way_bits, scratch);
  const auto past_left = Set(d, (cut.last_left + 1) << way_bits);
  highs = hn::Zero(d);
  for_keys(count, [&](std::size_t i) HWY_ATTR {
    highs = hn::Max(highs, hn::IfThenElseZero(hn::Lt(hn::LoadU(d, cell_of + i), past_left), key(i)));
  });
  cut.last_left = hn::GetLane(hn::MaxOfLanes(d, highs));
  return cut;
}

std::int32_t smallest_above(const std::int32_t* keys, std::size_t count, std::int32_t floor) {
  const Keys d;
  if (count < padding) {
    std::int32_t next = key_past_all;
    for (std::size_t i = 0; i < count; ++i) next = std::min(next, keys[i] + (keys[i] <= floor ? key_past_all : 0));
    return next;
  }
  auto next = Set(d, key_past_all);
  for_keys(count, [&](std::size_t i) HWY_ATTR {
    const auto key = hn::LoadU(d, keys + i);
    next = hn::Min(next, hn::IfThenElse(hn::Gt(key, Set(d, floor)), key, Set(d, key_past_all)));
  });
  return hn::GetLane(hn::MinOfLanes(d, next));
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(cut_many);
HWY_EXPORT(smallest_above);

Cut cut_many_rows(const NodeRows& node, std::int32_t* keys, bool missing_left, std::int32_t most_slots,
                  CutScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(cut_many)(node, keys, missing_left, most_slots, scratch);
}

std::int32_t next_key(std::span<const std::int32_t> keys, std::int32_t floor) {
  return HWY_DYNAMIC_DISPATCH(smallest_above)(keys.data(), keys.size(), floor);
}

}  // namespace winze
#endif
