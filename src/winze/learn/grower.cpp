#include "winze/learn/grower.h"

#include <array>

#include "winze/kernels/partition.h"

namespace winze {

Tree Grower::grow(Splitter& splitter, std::span<Row> rows, std::span<Row> carried, Context& context) {
  const auto later = [](const Bud& a, const Bud& b) {
    return a.split.gain != b.split.gain ? a.split.gain < b.split.gain : a.node > b.node;
  };
  std::size_t settled = 0;
  const auto settle = [&](Bud& bud) {
    if (bud.split.column < 0) {
      settled += bud.rows.size();
      leaves_.push_back({bud.node, bud.rows, bud.carried});
      return;
    }
    frontier_.push_back(std::move(bud));
    if (max_leaves_) std::push_heap(frontier_.begin(), frontier_.end(), later);
  };
  Tree& tree = tree_;
  tree.width = splitter.width();
  tree.nodes.clear();
  tree.values.clear();
  cut_bins_.clear();
  const auto add_nodes = [&](std::size_t count) {
    tree.nodes.resize(tree.nodes.size() + count);
    tree.values.resize(tree.nodes.size() * tree.width);
  };
  frontier_.clear();
  leaves_.clear();
  tree.level_sets.clear();
  spare_.resize(std::max({spare_.size(), rows.size(), carried.size()}));

  add_nodes(1);
  Bud root{.rows = rows, .carried = carried};
  splitter.examine_root(root, tree);
  settle(root);
  const int max_leaves = max_leaves_.value_or(std::numeric_limits<int>::max());
  for (int leaves = 2; leaves <= max_leaves && !frontier_.empty(); ++leaves) {
    context.check();
    if (!stage_.empty() && leaves % 64 == 0) {
      context.progress(stage_, settled, rows.size());
    }
    if (max_leaves_) std::pop_heap(frontier_.begin(), frontier_.end(), later);
    const Bud parent = std::move(frontier_.back());
    frontier_.pop_back();
    record(parent);
    auto [left, right] = divide(parent, context);
    add_nodes(2);
    left.may_split = right.may_split = leaves < max_leaves && (!max_depth_ || left.depth < *max_depth_);
    splitter.examine_children(parent, left, right, tree);
    settle(right);
    settle(left);
  }
  for (const Bud& bud : frontier_) leaves_.push_back({bud.node, bud.rows, bud.carried});
  return finished();
}

// Thresholds are looked up last and all together, since each is likely to miss the cache.
Tree Grower::finished() {
  for (Node& node : tree_.nodes) {
    if (node.is_leaf() || node.level_set >= 0) continue;
    const auto [last_left, first_right] = cut_bins_[node.left / 2];
    node.threshold = bins_[node.column].binning().threshold(last_left, first_right);
  }
  return {tree_.nodes, tree_.values, std::move(tree_.level_sets), tree_.width};
}

void Grower::record(const Bud& bud) {
  Tree& tree = tree_;
  const Split& split = bud.split;
  const Binning& binning = bins_[split.column].binning();
  Node& node = tree.nodes[bud.node];
  node.column = split.column;
  node.left = static_cast<std::int32_t>(tree.nodes.size());
  node.right = node.left + 1;
  node.missing_left = split.missing_left;
  node.gain = split.gain;
  cut_bins_.emplace_back(split.last_left, split.first_right);
  if (!binning.is_category) return;
  node.level_set = static_cast<std::int32_t>(tree.level_sets.size());
  std::vector<std::uint32_t>& levels = tree.level_sets.emplace_back();
  for (const std::uint16_t bin : split.left_bins) levels.push_back(binning.levels[bin - 1]);
  std::sort(levels.begin(), levels.end());
}

std::pair<Bud, Bud> Grower::divide(const Bud& parent, Context& context) {
  const Node& node = tree_.nodes[parent.node];
  const Split& split = parent.split;
  const Binning& binning = bins_[split.column].binning();
  const auto mark_bins = [&](bool on) {
    if (!binning.is_category) return;
    bin_goes_left_.resize(std::max(bin_goes_left_.size(), binning.bins));
    bin_goes_left_[0] = static_cast<std::uint8_t>(on && split.missing_left);
    for (const std::uint16_t bin : split.left_bins) bin_goes_left_[bin] = static_cast<std::uint8_t>(on);
  };
  // A carried row may lie in the gap between the two sides, where the threshold decides.
  const bool in_gap = !binning.is_category && !parent.carried.empty() && split.first_right > split.last_left + 1;
  const auto last_left = static_cast<std::int32_t>(
      in_gap ? binning.last_bin_within(binning.threshold(split.last_left, split.first_right)) : split.last_left);
  mark_bins(true);
  const std::size_t rows = partition(parent.rows, split, last_left, context);
  const std::size_t carried = parent.carried.empty() ? 0 : partition(parent.carried, split, last_left, context);
  mark_bins(false);
  return {{node.left, parent.depth + 1, parent.rows.first(rows), parent.carried.first(carried)},
          {node.right, parent.depth + 1, parent.rows.subspan(rows), parent.carried.subspan(carried)}};
}

// Puts the rows that go left first, and returns how many they are.
std::size_t Grower::partition(std::span<Row> rows, const Split& split, std::int32_t last_left, Context& context) {
  constexpr std::size_t rows_worth_a_thread = 16'384;
  const std::size_t parts =
      shares_work_ ? std::min<std::size_t>(context.threads(), rows.size() / rows_worth_a_thread) : 1;
  if (parts <= 1) {
    const std::size_t lefts = deal(rows, split, last_left, spare_.data());
    std::copy_n(spare_.begin(), rows.size() - lefts, rows.begin() + lefts);
    return lefts;
  }
  const auto start = [&](std::size_t part) { return rows.size() * part / parts; };
  std::vector<std::size_t> before(parts + 1);
  context.for_each(parts, [&](std::size_t part) {
    const std::span<Row> own = rows.subspan(start(part), start(part + 1) - start(part));
    before[part + 1] = deal(own, split, last_left, spare_.data() + start(part));
  });
  for (std::size_t part = 1; part < parts; ++part) {
    if (before[part] < start(part))
      std::copy_n(rows.begin() + start(part), before[part + 1], rows.begin() + before[part]);
    before[part + 1] += before[part];
  }
  context.for_each(parts, [&](std::size_t part) {
    const std::size_t rights = start(part + 1) - start(part) - (before[part + 1] - before[part]);
    std::copy_n(spare_.begin() + start(part), rights, rows.begin() + before[parts] + start(part) - before[part]);
  });
  return before[parts];
}

// Moves the rows that go left to the front, and copies the others to `right`.
std::size_t Grower::deal(std::span<Row> rows, const Split& split, std::int32_t last_left, Row* right) const {
  const BinnedColumn& column = bins_[split.column];
  const bool by_level = column.binning().is_category;
  std::array<std::int32_t, 512> keys;
  std::size_t lefts = 0;
  for (std::size_t first = 0; first < rows.size(); first += keys.size()) {
    const std::span<const Row> block = rows.subspan(first, std::min(keys.size(), rows.size() - first));
    column.gather(block, keys.data());
    if (by_level) {
      for (std::size_t i = 0; i < block.size(); ++i) keys[i] = bin_goes_left_[keys[i]];
    }
    lefts += deal_rows(block, keys.data(), by_level || !split.missing_left ? 1 : 0, by_level ? 1 : last_left,
                       rows.data() + lefts, right + first - lefts);
  }
  return lefts;
}

}  // namespace winze
