#pragma once

#include "winze/model/tree.h"

namespace winze {

// For each column, the gains of all the splits on it.
inline std::vector<double> split_gains(std::span<const Tree> trees, std::size_t columns) {
  std::vector<double> gains(columns);
  for (const Tree& tree : trees) {
    for (const Node& node : tree.nodes) {
      if (!node.is_leaf()) gains[node.column] += node.gain;
    }
  }
  return gains;
}

}  // namespace winze
