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
    Panel& panel = panels.emplace_back(Panel{{}, {}, std::min(panel_width, lanes.size() - first), lanes[first].bins, offset});
    for (std::size_t i = 0; i < panel.width; ++i) {
      panel.lanes[i] = lanes[first + i];
      panel.codes[i] = lanes[first + i].codes;
    }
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

HistogramLayout::HistogramLayout(const Bins& bins, std::vector<Bundle> bundles)
    : bins_(bins), bundles_(std::move(bundles)), bundle_of_(bins.size(), -1), member_of_(bins.size()) {
  for (std::size_t bundle = 0; bundle < bundles_.size(); ++bundle) {
    for (std::size_t member = 0; member < bundles_[bundle].members.size(); ++member) {
      const std::uint32_t column = bundles_[bundle].members[member].column;
      bundle_of_[column] = static_cast<std::int32_t>(bundle);
      member_of_[column] = static_cast<std::uint32_t>(member);
    }
  }
}

Lane HistogramLayout::lane_of(std::uint32_t column) const {
  const BinnedColumn& bins = bins_[column];
  return {bins.binning().is_category ? Lane::Kind::levels : Lane::Kind::numbers, column, bins.bins(), bins.narrow()};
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
                      bundles_[i].codes.data()});
    unbundlings_.push_back(plan(bundles_[i], members[i]));
  }
  make_panels(lanes_, panels_);
}

Unbundling HistogramLayout::plan(const Bundle& bundle, std::vector<Lane>& members) const {
  Unbundling plan{{}, {}, {}, CellBuffer()};
  make_panels(members, plan.panels);
  for (const Panel& panel : plan.panels) {
    for (std::size_t lane = 0; lane < panel.width; ++lane) {
      const auto place = [&](std::size_t bin) { return static_cast<std::uint32_t>(panel.offset + bin * panel_width + lane); };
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
