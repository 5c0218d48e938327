#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace winze {

struct Node {
  std::int32_t column = -1;  // -1 in a leaf
  std::int32_t left = -1;    // children come after their parent
  std::int32_t right = -1;
  std::int32_t level_set = -1;  // on a category: an index into Tree::level_sets
  double threshold = 0;         // on a number: values up to and including it go left
  bool missing_left = false;
  double cover = 0;     // weight of the training rows that came here
  double impurity = 0;  // of those rows, per unit of weight; 0 in boosted trees
  double gain = 0;      // what the split took off the weighted impurity or loss

  bool is_leaf() const { return column < 0; }
};

// Node 0 is the root. Every node has `width` values, which add to the scores from `first_score` on.
struct Tree {
  std::vector<Node> nodes;
  std::vector<double> values;
  std::vector<std::vector<std::uint32_t>> level_sets;  // the levels that go left, in ascending order
  std::size_t width = 1;
  std::size_t first_score = 0;

  std::span<const double> values_at(std::size_t node) const { return {values.data() + node * width, width}; }

  bool goes_left(const Node& node, double value) const {
    if (std::isnan(value)) return node.missing_left;
    if (node.level_set < 0) return value <= node.threshold;
    const auto& levels = level_sets[node.level_set];
    return std::binary_search(levels.begin(), levels.end(), static_cast<std::uint32_t>(value));
  }
};

}  // namespace winze
