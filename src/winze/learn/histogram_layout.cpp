#include "winze/learn/histogram_layout.h"

#include <algorithm>
#include <tuple>

namespace winze {
namespace {

// A panel is as long as its longest lane, so like goes with like.
void make_panels(std::vector<Lane>& lanes, std::vector<Panel>& panels) {
  std::sort(lanes.begin(), lanes.end(), [](const Lane& a, const Lane& b) {
    return std::tie(b.bins, a.kind, a.index) < std::tie(a.bins, b.kind, b.index);
  });
  panels.clear();
  for (std::size_t first = 0, offset = 0; first < lanes.size(); first += panel_width) {
    Panel& panel =
        panels.emplace_back(Panel{{}, std::min(panel_width, lanes.size() - first), lanes[first].bins, offset});
    std::copy_n(&lanes[first], panel.width, panel.lanes.begin());
    offset += panel.cells();
  }
}

}  // namespace

const Cell* Unbundling::apply(const Cell* lane, Cell total) const {
  Cell* out = cells.data();
  std::fill_n(out, panels.back().offset + panels.back().cells(), 0);
  const Move* move = moves.data();
  for (const Rest& rest : rests) {
    Cell left = total;
    for (; move != moves.data() + rest.moves_end; ++move) {
      out[move->to] += lane[move->from];
      left -= lane[move->from];
    }
    out[rest.to] = left;
  }
  return out;
}

HistogramLayout::HistogramLayout(const Bins& bins, std::size_t rows, Context& context)
    : bins_(bins),
      rows_(rows),
      bundles_(find_bundles(bins, rows, context)),
      bundle_of_(bins.size(), -1),
      member_of_(bins.size()) {
  for (std::size_t bundle = 0; bundle < bundles_.size(); ++bundle) {
    for (std::size_t member = 0; member < bundles_[bundle].members.size(); ++member) {
      const std::uint32_t column = bundles_[bundle].members[member].column;
      bundle_of_[column] = static_cast<std::int32_t>(bundle);
      member_of_[column] = static_cast<std::uint32_t>(member);
    }
  }
  copy_by_rows(context);
}

void HistogramLayout::copy_by_rows(Context& context) {
  constexpr std::size_t cached_bytes = std::size_t{4} << 20;
  constexpr std::size_t least_rows = 65'536;
  constexpr std::size_t least_width = 8;
  std::vector<const std::uint8_t*> sources;
  place_in_row_.assign(bins_.size() + bundles_.size(), -1);
  for (std::size_t i = 0; i < place_in_row_.size(); ++i) {
    if (i < bins_.size() && bundle_of_[i] >= 0) continue;
    place_in_row_[i] = static_cast<std::int32_t>(sources.size());
    sources.push_back(i < bins_.size() ? bins_[i].narrow() : bundles_[i - bins_.size()].codes.data());
  }
  const std::size_t width = row_width_ = sources.size();
  if (rows_ < least_rows || width < least_width || rows_ * width < cached_bytes) return;
  by_rows_.reset(new std::uint8_t[rows_ * width]);
  context.for_blocks(rows_, 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = 0, stride = width; j < stride; ++j) {
      const std::uint8_t* from = sources[j];
      std::uint8_t* to = &by_rows_[j];
      for (std::size_t row = begin; row < end; ++row) to[row * stride] = from[row];
    }
  });
}

const std::uint8_t* HistogramLayout::in_rows(std::size_t source) const {
  return by_rows_ && place_in_row_[source] >= 0 ? &by_rows_[place_in_row_[source]] : nullptr;
}

void HistogramLayout::add_rows(const Panel& panel, std::span<const Row> rows, std::size_t node_rows, const Cell* cells,
                               Cell* histogram) const {
  const std::span<const Lane> lanes(panel.lanes.data(), panel.width);
  const bool by_rows = 2 * node_rows < rows_ && std::all_of(lanes.begin(), lanes.end(),
                                                            [](const Lane& lane) { return lane.in_rows != nullptr; });
  std::array<const std::uint8_t*, panel_width> codes;
  for (std::size_t i = 0; i < lanes.size(); ++i) codes[i] = by_rows ? lanes[i].in_rows : lanes[i].codes;
  add_to_panel({codes.data(), lanes.size()}, by_rows ? row_width_ : 1, rows, cells, histogram + panel.offset);
}

Lane HistogramLayout::lane_of(std::uint32_t column) const {
  const BinnedColumn& bins = bins_[column];
  return {bins.binning().is_category ? Lane::Kind::levels : Lane::Kind::numbers, column, bins.bins(), bins.narrow(),
          in_rows(column)};
}

void HistogramLayout::use_columns(std::span<const std::uint32_t> columns) {
  lanes_.clear();
  unbundlings_.clear();
  std::vector<std::vector<Lane>> members(bundles_.size());
  for (const std::uint32_t column : columns) {
    if (bins_[column].bins() < 2) continue;
    (bundle_of_[column] < 0 ? lanes_ : members[bundle_of_[column]]).push_back(lane_of(column));
  }
  for (std::size_t i = 0; i < bundles_.size(); ++i) {
    if (members[i].size() < least_bundled) {
      lanes_.insert(lanes_.end(), members[i].begin(), members[i].end());
      continue;
    }
    lanes_.push_back({Lane::Kind::bundle, static_cast<std::uint32_t>(unbundlings_.size()), bundles_[i].combinations,
                      bundles_[i].codes.data(), in_rows(bins_.size() + i)});
    unbundlings_.push_back(plan(bundles_[i], members[i]));
  }
  make_panels(lanes_, panels_);
}

Unbundling HistogramLayout::plan(const Bundle& bundle, std::vector<Lane>& members) const {
  Unbundling plan{{}, {}, {}, CellBuffer()};
  make_panels(members, plan.panels);
  for (const Panel& panel : plan.panels) {
    for (std::size_t lane = 0; lane < panel.width; ++lane) {
      const auto place = [&](std::size_t bin) {
        return static_cast<std::uint32_t>(panel.offset + bin * panel_width + lane);
      };
      const Bundle::Member& member = bundle.members[member_of_[panel.lanes[lane].index]];
      for (const auto& [combination, bin] : member.unusual) {
        plan.moves.push_back({static_cast<std::uint32_t>(combination * panel_width), place(bin)});
      }
      plan.rests.push_back({place(member.usual), static_cast<std::uint32_t>(plan.moves.size())});
    }
  }
  plan.cells = CellBuffer(plan.panels.back().offset + plan.panels.back().cells());
  return plan;
}

}  // namespace winze
