#pragma once

#include "winze/metrics/metric.h"
#include "winze/model/tree.h"

namespace winze {

// Turns each node's class shares into `vote` for its likeliest class, and 0 for the others.
inline void cast_votes(Tree& tree, double vote) {
  for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
    const std::size_t chosen = predicted_class(tree.values_at(node));
    for (std::size_t k = 0; k < tree.width; ++k) tree.values[node * tree.width + k] = k == chosen ? vote : 0;
  }
}

}  // namespace winze
