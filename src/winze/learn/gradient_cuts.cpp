#include "winze/learn/gradient_cuts.h"

#include <algorithm>
#include <numbers>

#include "winze/learn/level_luck.h"

namespace winze {
namespace {

constexpr double rounding_error = 1e-9;  // as a share of a rise

}  // namespace

void GradientCut::consider(GradientCut&& other) {
  const bool wins_tie = other.split.gain == split.gain && other.split.column < split.column;
  if (other.split.gain > 0 && (other.split.gain > split.gain || wins_tie)) *this = std::move(other);
}

GradientCut GradientCuts::best_in(const Panel& panel, const Cell* histogram) const {
  const Cell* cells = histogram + panel.offset;
  const auto is_numbers = [](const Lane& lane) { return lane.kind == Lane::Kind::numbers; };
  const std::span<const Lane> lanes(panel.lanes.data(), panel.width);
  GradientCut best;
  if (const auto longest = std::find_if(lanes.begin(), lanes.end(), is_numbers); longest != lanes.end()) {
    const bool any_missing = std::any_of(
        longest, lanes.end(), [&](const Lane& lane) { return cells[&lane - lanes.data()] != 0 && is_numbers(lane); });
    const PanelCuts cuts = best_cuts(cells, panel.width, longest->bins, any_missing, total, rules);
    std::size_t top = longest - lanes.begin();
    for (std::size_t i = top + 1; i < lanes.size(); ++i) {
      const bool wins_tie = cuts.merit[i] == cuts.merit[top] && lanes[i].index < lanes[top].index;
      top = is_numbers(lanes[i]) && (cuts.merit[i] > cuts.merit[top] || wins_tie) ? i : top;
    }
    if (cuts.merit[top] > 0) best.consider(cut_numbers(lanes[top], cells + top, cuts.last_left[top]));
  }
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].kind == Lane::Kind::levels) best.consider(cut_levels(lanes[i], cells + i, best.split.gain));
    if (lanes[i].kind != Lane::Kind::bundle) continue;
    const Unbundling& unbundling = layout.unbundling(lanes[i]);
    const Cell* members = unbundling.apply(cells + i, total);
    for (const Panel& inner : unbundling.panels) best.consider(best_in(inner, members));
  }
  return best;
}

// Twice the loss that the two sides' Newton steps would remove, in units.
inline double GradientCuts::rise(Cell left, double l2) const {
  const CellLayout fields = rules.layout;
  const auto left_gradient = static_cast<double>(fields.gradient(left));
  const auto right_gradient = static_cast<double>(fields.gradient(total - left));
  const double a = static_cast<double>(fields.hessian(left)) + l2;
  const double b = static_cast<double>(fields.hessian(total - left)) + l2;
  return (left_gradient * left_gradient * b + right_gradient * right_gradient * a) / (a * b);
}

// What that takes off the loss, beyond the node's own step. Nothing, if rounding could explain it.
double GradientCuts::as_gain(double rise) const {
  const Packing& packing = gradients.packing();
  const auto gradient = static_cast<double>(rules.layout.gradient(total));
  const double own = gradient * gradient / (static_cast<double>(rules.layout.hessian(total)) + rules.l2);
  if (!(rise > own * (1 + rounding_error))) return 0;
  return (rise - own) / 2 * packing.hessian_scale / packing.gradient_scale / packing.gradient_scale;
}

GradientCut GradientCuts::cut_numbers(const Lane& lane, const Cell* cells, std::int32_t cut) const {
  const auto last = static_cast<std::uint32_t>(std::abs(cut));
  Cell left = cut < 0 ? cells[0] : 0;
  for (std::size_t bin = 1; bin <= last; ++bin) left += cells[bin * panel_width];
  // The cut goes in the middle of any empty bins. Missing values, if there were none here, follow the heavier side.
  std::uint32_t next = last + 1;
  while (next < lane.bins && cells[next * panel_width] == 0) ++next;
  const std::uint32_t middle = next < lane.bins ? (last + next - 1) / 2 : next - 1;
  const bool missing_left = cells[0] == 0 ? 2 * rules.layout.hessian(left) > rules.layout.hessian(total) : cut < 0;
  return {{static_cast<std::int32_t>(lane.index), as_gain(rise(left, rules.l2)), missing_left, middle, middle + 1},
          left};
}

// Orders the levels by their Newton steps and tries the first few from each end against all the others. Choosing the
// order fits noise, so levels with few rows stay out, the rest are shrunk by some rows' hessian, and what luck
// would give is taken off the gain.
GradientCut GradientCuts::cut_levels(const Lane& lane, const Cell* cells, double gain_to_beat) const {
  struct Level {
    double step;
    std::uint16_t bin;
  };
  constexpr std::size_t few_bins = 5;
  constexpr int rows_to_judge = 10;
  constexpr double penalty_rows = 20;
  const CellLayout fields = rules.layout;
  const bool few = lane.bins <= few_bins;
  const double penalty = few ? 0 : penalty_rows * hessian_of_row;
  const int least_rows = few ? 1 : std::min(rows_to_judge, rules.least_rows);

  std::array<Level, narrow_bins + 1> order;
  std::size_t count = 0;
  double bound = 0;
  Cell others = total;
  const std::size_t listed = bins[lane.index].binning().levels.size();
  const auto worth = [&](Cell cell) {
    const auto gradient = static_cast<double>(fields.gradient(cell));
    return gradient * gradient / std::max(1.0, static_cast<double>(fields.hessian(cell)));
  };
  for (std::size_t bin = 0; bin <= listed; ++bin) {
    const Cell cell = cells[bin * panel_width];
    const std::int64_t hessian = fields.hessian(cell);
    const bool judged = (hessian > 0) & ((fields.count(cell) >= least_rows) | (hessian >= rules.ample_hessian));
    order[count].bin = static_cast<std::uint16_t>(bin);
    count += static_cast<std::size_t>(judged);
    bound += worth(judged ? cell : 0);
    others -= judged ? cell : 0;
  }
  // No split in two gains more than giving each level a leaf of its own.
  // With this many rows in each, the levels' noise is about normal, and two sides capture 2 / pi of it.
  const double luck = 2 / std::numbers::pi * level_luck(count) * chance_rise;
  if (as_gain((bound + worth(others)) * (1 + rounding_error) - luck) < gain_to_beat) return {};
  for (auto& [step, bin] : std::span(order).first(count)) {
    const Cell cell = cells[bin * panel_width];
    step = static_cast<double>(fields.gradient(cell)) / (static_cast<double>(fields.hessian(cell)) + penalty);
  }
  std::sort(order.begin(), order.begin() + count,
            [](const Level& a, const Level& b) { return a.step != b.step ? a.step < b.step : a.bin < b.bin; });

  const auto holds = [&](Cell cell) {
    return fields.hessian(cell) >= rules.least_hessian &&
           (fields.count(cell) >= rules.least_rows || fields.hessian(cell) >= rules.ample_hessian);
  };
  GradientCut best{{.column = static_cast<std::int32_t>(lane.index)}};
  std::span<const Level> chosen;
  double top = 0;
  for (const bool from_low : {true, false}) {
    Cell left = 0;
    for (std::size_t taken = 1; taken <= (count + 1) / 2; ++taken) {
      left += cells[order[from_low ? taken - 1 : count - taken].bin * panel_width];
      const double found = holds(left) && holds(total - left) ? rise(left, rules.l2 + penalty) : 0;
      if (found <= top) continue;
      top = found;
      best.left = left;
      chosen = std::span(order).subspan(from_low ? 0 : count - taken, taken);
    }
  }
  best.split.gain = as_gain(top - luck);
  if (best.split.gain < gain_to_beat) return {};
  for (const auto& [step, bin] : chosen) {
    if (bin == 0) {
      best.split.missing_left = true;
    } else {
      best.split.left_bins.push_back(bin);
    }
  }
  return best;
}

}  // namespace winze
