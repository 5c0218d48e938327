#pragma once

#include "winze/model/tree.h"

namespace winze {

// The share of a split's training weight that went left.
inline double left_share(const Tree& tree, const Node& split) {
  const double left = tree.nodes[split.left].cover;
  const double both = left + tree.nodes[split.right].cover;
  return both > 0 ? left / both : 0.5;
}

// Laid out as Tree::values: for each node, the mean of the leaves below it over the training rows.
inline std::vector<double> node_means(const Tree& tree) {
  std::vector<double> means = tree.values;
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    const Node& node = tree.nodes[i];
    if (node.is_leaf()) continue;
    const double share = left_share(tree, node);
    for (std::size_t k = 0; k < tree.width; ++k) {
      means[i * tree.width + k] =
          share * means[node.left * tree.width + k] + (1 - share) * means[node.right * tree.width + k];
    }
  }
  return means;
}

}  // namespace winze
