#include "winze/learn/gradient_splitter.h"

#include <algorithm>
#include <utility>

namespace winze {
namespace {

constexpr std::size_t most_kept_cells = std::size_t{16} << 20;
constexpr std::size_t additions_worth_a_thread = 12'000;

bool beats(const Split& a, const Split& b) {
  return a.column >= 0 && (b.column < 0 || a.gain > b.gain || (a.gain == b.gain && a.column < b.column));
}

}  // namespace

GradientSplitter::GradientSplitter(const Bins& bins, const GradientCells& gradients, int least_rows, Context& context)
    : bins_(bins), gradients_(gradients), least_rows_(least_rows), context_(context) {}

void GradientSplitter::use_columns(std::vector<std::uint32_t> columns) {
  // A panel is as long as its longest column, so like goes with like.
  columns_ = std::move(columns);
  std::sort(columns_.begin(), columns_.end(), [&](std::uint32_t a, std::uint32_t b) {
    return bins_[a].bins() != bins_[b].bins() ? bins_[a].bins() > bins_[b].bins() : a < b;
  });
  codes_.clear();
  for (const std::uint32_t column : columns_) codes_.push_back(bins_[column].narrow());
  panels_.clear();
  cells_ = 0;
  for (std::size_t first = 0; first < columns_.size(); first += panel_width) {
    panels_.push_back({first, std::min(panel_width, columns_.size() - first), bins_[columns_[first]].bins(), cells_});
    cells_ += panels_.back().bins * panel_width;
  }
  candidates_.resize(2 * panels_.size());
  if (cells_ > capacity_) {
    capacity_ = cells_;
    histograms_.clear();
  }
}

Cell* GradientSplitter::take_histogram() {
  if (unused_.empty()) return histograms_.emplace_back(new Line[capacity_ / panel_width])[0].cells.data();
  Cell* histogram = unused_.back();
  unused_.pop_back();
  return histogram;
}

void GradientSplitter::release(Cell*& histogram) {
  if (histogram != nullptr) unused_.push_back(std::exchange(histogram, nullptr));
}

bool GradientSplitter::can_split(const Bud& bud) const {
  return bud.may_split && !panels_.empty() && bud.rows.size() >= 2 &&
         bud.rows.size() * gradients_.most_copies() >= 2 * static_cast<std::size_t>(least_rows_);
}

void GradientSplitter::examine_root(Bud& root, Tree& tree) {
  unused_.clear();
  for (const std::unique_ptr<Line[]>& lines : histograms_) unused_.push_back(lines[0].cells.data());
  rules_ = gradients_.rules(root.rows.size(), least_rows_);
  Cell total = 0;
  for (const Row row : root.rows) total += gradients_.cells()[row];
  nodes_.assign(1, {total});
  set_value(root, tree);
  if (can_split(root)) search(root, nullptr);
}

void GradientSplitter::examine_children(const Bud& parent, Bud& left, Bud& right, Tree& tree) {
  NodeSums above = nodes_[parent.node];
  nodes_.push_back({above.left});
  nodes_.push_back({above.total - above.left});
  set_value(left, tree);
  set_value(right, tree);
  Bud& smaller = left.rows.size() <= right.rows.size() ? left : right;
  Bud& larger = &smaller == &left ? right : left;
  if (above.histogram != nullptr && can_split(larger)) {
    nodes_[larger.node].histogram = above.histogram;
    search(smaller, &larger);
    return;
  }
  release(above.histogram);
  for (Bud* bud : {&left, &right}) {
    if (can_split(*bud)) search(*bud, nullptr);
  }
}

void GradientSplitter::set_value(const Bud& bud, Tree& tree) const {
  const Packing& packing = gradients_.packing();
  const Cell total = nodes_[bud.node].total;
  const double hessian = static_cast<double>(packing.layout.hessian(total)) + rules_.l2;
  const auto descent = static_cast<double>(-packing.layout.gradient(total));
  tree.values[bud.node] = hessian > 0 ? descent / hessian * packing.hessian_scale / packing.gradient_scale : 0;
}

void GradientSplitter::add_rows(const Panel& panel, std::span<const Row> rows, Cell* histogram) const {
  add_to_panel(std::span(codes_).subspan(panel.first, panel.columns), rows, gradients_.cells(),
               histogram + panel.offset);
}

// For a large node: each thread sums a share of the rows into a histogram of its own, a block at a time so that the
// rows' cells stay in the cache from panel to panel. Says whether that was worth doing.
bool GradientSplitter::sum_in_parts(std::span<const Row> rows, Cell* histogram) {
  constexpr std::size_t block = 4'096;
  const std::size_t threads = context_.threads();
  if (rows.size() < 2 * block || panels_.size() >= 8 * threads) return false;
  std::vector<Cell*> parts{histogram};
  while (parts.size() < std::min(threads, rows.size() / block)) parts.push_back(take_histogram());
  context_.for_each(parts.size(), [&](std::size_t part) {
    std::fill_n(parts[part], cells_, 0);
    const std::size_t end = rows.size() * (part + 1) / parts.size();
    for (std::size_t first = rows.size() * part / parts.size(); first < end; first += block) {
      context_.check();
      for (const Panel& panel : panels_) add_rows(panel, rows.subspan(first, std::min(block, end - first)), parts[part]);
    }
  });
  for (Cell*& part : std::span(parts).subspan(1)) {
    add_cells(histogram, part, cells_);
    release(part);
  }
  return true;
}

// Finds the splits of `summed`, from its rows, and of its sibling, which comes holding their parent's histogram.
void GradientSplitter::search(Bud& summed, Bud* derived) {
  Cell* histogram = nodes_[summed.node].histogram = take_histogram();
  const bool is_summed = sum_in_parts(summed.rows, histogram);
  const std::size_t count = panels_.size();
  const auto search_panel = [&](std::size_t index) {
    const Panel& panel = panels_[index];
    const std::size_t cells = panel.bins * panel_width;
    if (!is_summed) {
      std::fill_n(histogram + panel.offset, cells, 0);
      add_rows(panel, summed.rows, histogram);
    }
    candidates_[index] = can_split(summed) ? best_in(panel, summed) : Candidate{};
    if (derived == nullptr) return;
    subtract_cells(nodes_[derived->node].histogram + panel.offset, histogram + panel.offset, cells);
    candidates_[count + index] = best_in(panel, *derived);
  };
  if (2 * cells_ + summed.rows.size() * columns_.size() >= additions_worth_a_thread) {
    context_.for_each(count, search_panel);
  } else {
    for (std::size_t index = 0; index < count; ++index) search_panel(index);
  }
  choose(summed, std::span(candidates_).first(count));
  if (derived != nullptr) choose(*derived, std::span(candidates_).subspan(count));
}

void GradientSplitter::choose(Bud& bud, std::span<Candidate> candidates) {
  NodeSums& sums = nodes_[bud.node];
  for (Candidate& candidate : candidates) {
    if (!beats(candidate.split, bud.split)) continue;
    bud.split = std::move(candidate.split);
    sums.left = candidate.left;
  }
  // A small node's children are summed afresh about as fast as its histogram could be fetched again.
  const bool worth_keeping = bud.split.column >= 0 && 2 * bud.rows.size() * columns_.size() > cells_;
  const bool has_room = (histograms_.size() - unused_.size()) * capacity_ <= most_kept_cells;
  if (!worth_keeping || !has_room) release(sums.histogram);
}

GradientSplitter::Candidate GradientSplitter::best_in(const Panel& panel, const Bud& bud) const {
  const NodeSums& sums = nodes_[bud.node];
  const Cell* cells = sums.histogram + panel.offset;
  const std::uint32_t* columns = &columns_[panel.first];
  const PanelCuts cuts =
      best_cuts(cells, panel.columns, panel.bins, sums.total, gradients_.rules(bud.rows.size(), least_rows_));
  Candidate best;
  const auto consider = [&](Candidate candidate) {
    if (candidate.split.gain > 0 && beats(candidate.split, best.split)) best = std::move(candidate);
  };
  float top = 0;
  std::size_t top_lane = 0;
  for (std::size_t lane = 0; lane < panel.columns; ++lane) {
    if (bins_[columns[lane]].binning().is_category) {
      consider(cut_levels(columns[lane], cells + lane, bud));
    } else if (cuts.merit[lane] > top) {
      top = cuts.merit[lane];
      top_lane = lane;
    }
  }
  if (top > 0) consider(cut_numbers(columns[top_lane], cells + top_lane, cuts.last_left[top_lane], sums.total));
  return best;
}

// What the split takes off the loss. Nothing, if rounding could explain it.
double GradientSplitter::gain(Cell left, Cell total, double more_l2) const {
  const Packing& packing = gradients_.packing();
  const auto worth = [&](Cell cell, double l2) {
    const auto gradient = static_cast<double>(packing.layout.gradient(cell));
    return gradient * gradient / (static_cast<double>(packing.layout.hessian(cell)) + l2);
  };
  const double before = worth(total, rules_.l2);
  const double rise = worth(left, rules_.l2 + more_l2) + worth(total - left, rules_.l2 + more_l2) - before;
  return rise > 1e-9 * before ? rise / 2 * packing.hessian_scale / packing.gradient_scale / packing.gradient_scale : 0;
}

GradientSplitter::Candidate GradientSplitter::cut_numbers(std::uint32_t column, const Cell* cells, std::int32_t cut,
                                                          Cell total) const {
  const auto last = static_cast<std::uint32_t>(std::abs(cut));
  Cell left = cut < 0 ? cells[0] : 0;
  for (std::size_t bin = 1; bin <= last; ++bin) left += cells[bin * panel_width];
  // The cut goes in the middle of any empty bins. Missing values, if there were none here, follow the heavier side.
  const auto bins = static_cast<std::uint32_t>(bins_[column].bins());
  std::uint32_t next = last + 1;
  while (next < bins && cells[next * panel_width] == 0) ++next;
  const std::uint32_t middle = next < bins ? (last + next - 1) / 2 : bins - 1;
  const bool left_is_heavier = 2 * rules_.layout.hessian(left) > rules_.layout.hessian(total);
  return {{static_cast<std::int32_t>(column), gain(left, total, 0), cells[0] == 0 ? left_is_heavier : cut < 0, middle,
           middle + 1},
          left};
}

// Orders the levels by their Newton steps and tries the first few from each end against all the others. Choosing the
// order fits noise, so levels with few rows stay out, and the gain bears a penalty of some rows' hessian.
GradientSplitter::Candidate GradientSplitter::cut_levels(std::uint32_t column, const Cell* cells, const Bud& bud) const {
  constexpr std::size_t few_bins = 5;
  constexpr int rows_to_judge = 10;
  constexpr double penalty_rows = 20;
  const Binning& binning = bins_[column].binning();
  const CellLayout layout = rules_.layout;
  const Cell total = nodes_[bud.node].total;
  const auto holds = [&](Cell cell, const CutRules& rules) {
    return layout.hessian(cell) >= rules.least_hessian &&
           (layout.count(cell) >= rules.least_rows || layout.hessian(cell) >= rules.ample_hessian);
  };
  const bool few = binning.bins <= few_bins;
  CutRules to_judge = gradients_.rules(0, few ? 1 : std::min(rows_to_judge, least_rows_));
  to_judge.least_hessian = 1;
  const double penalty = few ? 0 : penalty_rows * static_cast<double>(layout.hessian(nodes_[0].total)) / gradients_.total_rows();

  std::array<std::pair<double, std::uint16_t>, narrow_bins + 1> order;
  std::size_t count = 0;
  for (std::size_t bin = 0; bin <= binning.levels.size(); ++bin) {
    const Cell cell = cells[bin * panel_width];
    if (!holds(cell, to_judge)) continue;
    order[count++] = {static_cast<double>(layout.gradient(cell)) / (static_cast<double>(layout.hessian(cell)) + penalty), bin};
  }
  std::sort(order.begin(), order.begin() + count);

  Candidate best{{.column = static_cast<std::int32_t>(column)}};
  std::span<const std::pair<double, std::uint16_t>> chosen;
  for (const bool from_low : {true, false}) {
    Cell left = 0;
    for (std::size_t taken = 1; taken <= (count + 1) / 2; ++taken) {
      left += cells[order[from_low ? taken - 1 : count - taken].second * panel_width];
      const double found = holds(left, rules_) && holds(total - left, rules_) ? gain(left, total, penalty) : 0;
      if (found <= best.split.gain) continue;
      best.split.gain = found;
      best.left = left;
      chosen = std::span(order).subspan(from_low ? 0 : count - taken, taken);
    }
  }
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
