#include "winze/learn/gradient_splitter.h"

#include <algorithm>
#include <utility>

namespace winze {
namespace {

constexpr std::size_t most_kept_cells = std::size_t{16} << 20;
constexpr std::size_t additions_worth_a_thread = 24'000;

}  // namespace

GradientSplitter::GradientSplitter(const Bins& bins, const GradientCells& gradients, int least_rows, Context& context)
    : bins_(bins),
      gradients_(gradients),
      least_rows_(least_rows),
      context_(context),
      layout_(bins, gradients.rows(), context),
      has_levels_(std::any_of(bins.begin(), bins.end(),
                              [](const BinnedColumn& column) { return column.binning().is_category; })) {}

void GradientSplitter::use_columns(std::span<const std::uint32_t> columns) {
  layout_.use_columns(columns);
  candidates_.resize(2 * layout_.panels().size());
  if (layout_.cells() > capacity_) {
    capacity_ = layout_.cells();
    histograms_.clear();
  }
}

Cell* GradientSplitter::take_histogram() {
  if (unused_.empty()) return histograms_.emplace_back(capacity_).data();
  Cell* histogram = unused_.back();
  unused_.pop_back();
  return histogram;
}

void GradientSplitter::release(Cell*& histogram) {
  if (histogram != nullptr) unused_.push_back(std::exchange(histogram, nullptr));
}

bool GradientSplitter::can_split(const Bud& bud) const {
  return bud.may_split && layout_.lanes() > 0 && bud.rows.size() >= 2 &&
         bud.rows.size() * gradients_.most_copies() >= 2 * static_cast<std::size_t>(least_rows_);
}

void GradientSplitter::examine_root(Bud& root, Tree& tree) {
  unused_.clear();
  for (const CellBuffer& histogram : histograms_) unused_.push_back(histogram.data());
  rules_ = gradients_.rules(least_rows_);
  Cell total = 0;
  for (const Row row : root.rows) total += gradients_.cells()[row];
  nodes_.assign(1, {total});
  if (has_levels_) chance_rise_ = gradients_.scatter(root.rows) / std::max<double>(1, rules_.layout.hessian(total));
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

// For a large node: each thread sums a share of the rows into a histogram of its own, a block at a time so that the
// rows' cells stay in the cache from panel to panel. Says whether that was worth doing.
bool GradientSplitter::sum_in_parts(std::span<const Row> rows, Cell* histogram) {
  constexpr std::size_t block = 4'096;
  const std::size_t threads = context_.threads();
  if (rows.size() < 2 * block || layout_.panels().size() >= 8 * threads) return false;
  std::vector<Cell*> parts{histogram};
  while (parts.size() < std::min(threads, rows.size() / block)) parts.push_back(take_histogram());
  context_.for_each(parts.size(), [&](std::size_t part) {
    std::fill_n(parts[part], layout_.cells(), 0);
    const std::size_t end = rows.size() * (part + 1) / parts.size();
    for (std::size_t first = rows.size() * part / parts.size(); first < end; first += block) {
      context_.check();
      for (const Panel& panel : layout_.panels()) {
        layout_.add_rows(panel, rows.subspan(first, std::min(block, end - first)), rows.size(), gradients_.cells(),
                         parts[part]);
      }
    }
  });
  for (Cell*& part : std::span(parts).subspan(1)) {
    add_cells(histogram, part, layout_.cells());
    release(part);
  }
  return true;
}

// Finds the splits of `summed`, from its rows, and of its sibling, which comes holding their parent's histogram.
void GradientSplitter::search(Bud& summed, Bud* derived) {
  Cell* histogram = nodes_[summed.node].histogram = take_histogram();
  const bool is_summed = sum_in_parts(summed.rows, histogram);
  const std::size_t count = layout_.panels().size();
  const GradientCuts summed_cuts = cuts_of(summed);
  const GradientCuts derived_cuts = derived == nullptr ? summed_cuts : cuts_of(*derived);
  const auto search_panel = [&](std::size_t index) {
    const Panel& panel = layout_.panels()[index];
    if (!is_summed) {
      std::fill_n(histogram + panel.offset, panel.cells(), 0);
      layout_.add_rows(panel, summed.rows, summed.rows.size(), gradients_.cells(), histogram);
    }
    candidates_[index] = can_split(summed) ? summed_cuts.best_in(panel, histogram) : GradientCut{};
    if (derived == nullptr) return;
    subtract_cells(nodes_[derived->node].histogram + panel.offset, histogram + panel.offset, panel.cells());
    candidates_[count + index] = derived_cuts.best_in(panel, nodes_[derived->node].histogram);
  };
  if (2 * layout_.cells() + summed.rows.size() * layout_.lanes() >= additions_worth_a_thread) {
    context_.for_each(count, search_panel);
  } else {
    for (std::size_t index = 0; index < count; ++index) search_panel(index);
  }
  choose(summed, std::span(candidates_).first(count));
  if (derived != nullptr) choose(*derived, std::span(candidates_).subspan(count));
}

GradientCuts GradientSplitter::cuts_of(const Bud& bud) const {
  CutRules rules = rules_;
  rules.may_overflow = gradients_.may_overflow(bud.rows.size());
  return {bins_,
          layout_,
          gradients_,
          rules,
          nodes_[bud.node].total,
          static_cast<double>(rules.layout.hessian(nodes_[0].total)) / gradients_.total_rows(),
          chance_rise_};
}

void GradientSplitter::choose(Bud& bud, std::span<GradientCut> candidates) {
  NodeSums& sums = nodes_[bud.node];
  GradientCut best;
  for (GradientCut& candidate : candidates) best.consider(std::move(candidate));
  bud.split = std::move(best.split);
  sums.left = best.left;
  // A small node's children are summed afresh about as fast as its histogram could be fetched again.
  const bool worth_keeping = bud.split.column >= 0 && 2 * bud.rows.size() * layout_.lanes() > layout_.cells();
  const bool has_room = (histograms_.size() - unused_.size()) * capacity_ <= most_kept_cells;
  if (!worth_keeping || !has_room) release(sums.histogram);
}

}  // namespace winze
