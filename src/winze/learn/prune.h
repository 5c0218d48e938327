#pragma once

#include <vector>

#include "winze/model/tree.h"

// Weakest-link pruning: for a given alpha, the smallest subtree with the least impurity + alpha * leaves, where each
// leaf's impurity counts by its share of the root's cover.
namespace winze {

// Step 0 is the whole tree, at alpha 0; each later step cuts the weakest link, and the last leaves the root alone.
struct PruningPath {
  std::vector<double> ccp_alphas;
  std::vector<double> impurities;
  std::vector<std::size_t> leaves;
};

PruningPath pruning_path(const Tree& tree);

// For each node, the alpha from which it no longer splits: never more than its parent's, and 0 for a leaf.
std::vector<double> collapse_alphas(const Tree& tree);

Tree pruned(const Tree& tree, double alpha);

}  // namespace winze
