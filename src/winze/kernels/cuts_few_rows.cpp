#include <algorithm>
#include <utility>

#include "winze/kernels/cuts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/cuts_few_rows.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/cut_merit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

template <Measure measure>
void try_each_row(const NodeRows node, const std::int64_t* keys, std::span<Cut> cuts) {
  const Reals d;
  const hn::RebindToSigned<Reals> whole;
  const std::size_t count = node.amounts.size();
  for (std::size_t first = 0; first < cuts.size(); first += hn::Lanes(d)) {
    const auto key = [&](std::size_t row) HWY_ATTR { return hn::LoadU(whole, keys + row * few_orderings + first); };
    Real best = Set(d, no_merit);
    Real best_weight = hn::Zero(d);
    auto best_key = hn::Zero(whole);
    const auto offer = [&](auto cut, Real weight, Real rows, Real left, Real right) HWY_ATTR {
      const Real merit = merit_of<measure>(node, weight, rows, left, right);
      const auto wins =
          hn::Or(hn::Gt(merit, best), hn::And(hn::Eq(merit, best), hn::RebindMask(d, hn::Lt(cut, best_key))));
      best = hn::IfThenElse(wins, merit, best);
      best_weight = hn::IfThenElse(wins, weight, best_weight);
      best_key = hn::IfThenElse(hn::RebindMask(whole, wins), cut, best_key);
    };
    // Two cuts at a time share the loads of each row.
    for (std::size_t row = 0; row < count; row += 2) {
      const auto cut_a = key(row);
      const auto cut_b = key(std::min(row + 1, count - 1));
      const auto past_a = Add(cut_a, Set(whole, 1));
      const auto past_b = Add(cut_b, Set(whole, 1));
      Real weight_a, value_a, weight_b, value_b;
      const auto sum = [&](const Amount* amounts, std::size_t begin, std::size_t end) HWY_ATTR {
        weight_a = value_a = weight_b = value_b = hn::Zero(d);
        for (std::size_t i = begin; i < end; ++i) {
          const auto in_a = hn::RebindMask(d, hn::Lt(key(i), past_a));
          const auto in_b = hn::RebindMask(d, hn::Lt(key(i), past_b));
          weight_a = Add(weight_a, hn::IfThenElseZero(in_a, Set(d, amounts[i].weight)));
          weight_b = Add(weight_b, hn::IfThenElseZero(in_b, Set(d, amounts[i].weight)));
          value_a = Add(value_a, hn::IfThenElseZero(in_a, Set(d, amounts[i].value)));
          value_b = Add(value_b, hn::IfThenElseZero(in_b, Set(d, amounts[i].value)));
        }
      };
      Real rows_a = hn::Zero(d), rows_b = rows_a;
      if constexpr (measure == Measure::squared_error) {
        if (node.least_rows > 0) {
          sum(node.counts, 0, count);
          rows_a = value_a;
          rows_b = value_b;
        }
        sum(node.amounts.data(), 0, count);
        offer(cut_a, weight_a, rows_a, value_a, value_a);
        offer(cut_b, weight_b, rows_b, value_b, value_b);
      } else {
        Real all_a = rows_a, left_a = rows_a, right_a = rows_a, all_b = rows_a, left_b = rows_a, right_b = rows_a;
        std::size_t begin = 0;
        for (const ClassRun& run : node.runs) {
          sum(node.amounts.data(), std::exchange(begin, run.end), run.end);
          add_class<measure>(weight_a, value_a, run.weight, all_a, rows_a, left_a, right_a);
          add_class<measure>(weight_b, value_b, run.weight, all_b, rows_b, left_b, right_b);
        }
        offer(cut_a, all_a, rows_a, left_a, right_a);
        offer(cut_b, all_b, rows_b, left_b, right_b);
      }
    }
    double merits[8], weights[8];
    std::int64_t last_lefts[8];
    hn::StoreU(best, d, merits);
    hn::StoreU(best_weight, d, weights);
    hn::StoreU(best_key, whole, last_lefts);
    for (std::size_t lane = 0; lane < std::min(hn::Lanes(d), cuts.size() - first); ++lane) {
      cuts[first + lane] = {merits[lane], weights[lane], static_cast<std::int32_t>(last_lefts[lane])};
    }
  }
}

void cut_few(const NodeRows& node, const std::int64_t* keys, std::span<Cut> cuts) {
  if (node.measure == Measure::squared_error) return try_each_row<Measure::squared_error>(node, keys, cuts);
  if (node.measure == Measure::gini) return try_each_row<Measure::gini>(node, keys, cuts);
  try_each_row<Measure::entropy>(node, keys, cuts);
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(cut_few);

void cut_few_rows(const NodeRows& node, const std::int64_t* keys, std::span<Cut> cuts) {
  HWY_DYNAMIC_DISPATCH(cut_few)(node, keys, cuts);
}

}  // namespace winze
#endif
