#include "winze/explain/shap_tree.h"

#include <numbers>

#include "winze/explain/node_means.h"

namespace winze {
namespace {

// For each node, the value that all leaves below it share, or missing.
std::vector<double> shared_values(const Tree& tree, std::size_t value) {
  std::vector<double> shared(tree.nodes.size());
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    const Node& node = tree.nodes[i];
    if (node.is_leaf()) {
      shared[i] = tree.values_at(i)[value];
    } else {
      shared[i] = shared[node.left] == shared[node.right] ? shared[node.left] : missing;
    }
  }
  return shared;
}

// Depth first, left before right: a split's node on the way down, and its complement on the way back.
std::vector<std::int32_t> walk_of(const Tree& tree, const std::vector<double>& shared) {
  std::vector<std::int32_t> walk;
  std::vector<std::int32_t> waiting{0};
  while (!waiting.empty()) {
    const std::int32_t step = waiting.back();
    waiting.pop_back();
    if (step >= 0 && !std::isnan(shared[step])) continue;
    walk.push_back(step);
    if (step >= 0) waiting.insert(waiting.end(), {~step, tree.nodes[step].right, tree.nodes[step].left});
  }
  return walk;
}

void set_test(const Tree& tree, const Node& node, const ColumnSpec& column, ShapSplit& split,
              std::vector<std::uint64_t>& bits) {
  split.input = split.output = node.column;
  split.threshold = node.threshold;
  split.missing_left = node.missing_left;
  if (!column.is_category()) return;
  const std::size_t first = bits.size();
  split.level_bits = static_cast<std::int32_t>(first);
  split.many_levels = column.levels.size() >= 64;
  bits.resize(first + column.levels.size() / 64 + 1);
  bits[first] = node.missing_left ? 1 : 0;
  for (const std::uint32_t level : tree.level_sets.at(node.level_set)) {
    bits[first + (level + 1) / 64] |= std::uint64_t{1} << (level + 1) % 64;
  }
}

}  // namespace

ShapLayout lay_out_for_shap(const Tree& tree, std::size_t value, const Schema& schema) {
  const std::vector<double> shared = shared_values(tree, value);
  ShapLayout layout;
  ShapTree& laid = layout.tree;
  laid.walk = walk_of(tree, shared);
  std::vector<std::uint32_t> index_of(tree.nodes.size());
  std::uint32_t count = 0;
  for (const std::int32_t step : laid.walk) {
    if (step < 0) index_of[~step] = count++;
  }
  laid.splits.resize(count);

  struct Above {
    std::int32_t node;
    std::size_t columns;  // distinct ones, down to here
  };
  std::vector<Above> path;
  for (std::int32_t& step : laid.walk) {
    if (step < 0) {
      path.pop_back();
      step = ~static_cast<std::int32_t>(index_of[~step]);
      continue;
    }
    const Node& node = tree.nodes[step];
    ShapSplit& split = laid.splits[index_of[step]];
    set_test(tree, node, schema[node.column], split, laid.level_bits);
    double reach = 1;
    std::int32_t below = step;
    for (std::size_t depth = path.size(); depth-- > 0 && split.earlier_edge == 0; below = path[depth].node) {
      const Node& above = tree.nodes[path[depth].node];
      const std::uint32_t side = above.left == below ? 0 : 1;
      const std::uint32_t edge = 2 * index_of[path[depth].node] + 1 + side;
      const auto slot = static_cast<std::uint32_t>(2 * depth + 1 + side);
      if (below == step) {
        split.edge = edge;
        split.slot = slot;
      }
      if (above.column == node.column) {
        split.earlier_edge = edge;
        split.earlier_slot = slot;
        reach = laid.splits[index_of[path[depth].node]].reach[side];
      }
    }
    split.left_share = left_share(tree, node);
    split.reach[0] = reach * split.left_share;
    split.reach[1] = reach * (1 - split.left_share);
    split.value[0] = std::isnan(shared[node.left]) ? 1 : shared[node.left];
    split.value[1] = std::isnan(shared[node.right]) ? 1 : shared[node.right];
    path.push_back({step, (path.empty() ? 0 : path.back().columns) + (split.earlier_edge == 0 ? 1 : 0)});
    // With n columns on a path the polynomial has degree n - 1.
    layout.points = std::max(layout.points, (path.back().columns + 1) / 2);
    laid.slots = std::max(laid.slots, 2 * path.size() + 1);
    step = static_cast<std::int32_t>(index_of[step]);
  }
  return layout;
}

ShapRule gauss_legendre_rule(std::size_t size) {
  const std::size_t padded = (size + shap_row_step - 1) / shap_row_step * shap_row_step;
  ShapRule rule{size, std::vector<double>(padded, 0.5), std::vector<double>(padded)};
  const auto n = static_cast<double>(size);
  for (std::size_t i = 0; i < size; ++i) {
    // Newton's method on the Legendre polynomial. The start is rounded so that no library's cosine shows in the end.
    double x = static_cast<float>(std::cos(std::numbers::pi * (static_cast<double>(i) + 0.75) / (n + 0.5)));
    double slope = 0;
    for (int round = 0; round < 8; ++round) {
      double before = 1;
      double height = x;
      for (std::size_t degree = 2; degree <= size; ++degree) {
        const auto k = static_cast<double>(degree);
        before = std::exchange(height, ((2 * k - 1) * x * height - (k - 1) * before) / k);
      }
      slope = n * (x * height - before) / (x * x - 1);
      x -= height / slope;
    }
    const double t = (1 - x) / 2;
    rule.points[i] = t;
    rule.weights[i] = 1 / ((1 - x * x) * slope * slope) / (t * (1 - t));
  }
  return rule;
}

}  // namespace winze
