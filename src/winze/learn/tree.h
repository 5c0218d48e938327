#pragma once

#include "winze/data/bins.h"
#include "winze/learn/class_weight.h"
#include "winze/learn/prune.h"
#include "winze/model/tree_ensemble.h"

namespace winze {

enum class Criterion { automatic, gini, entropy, gain_ratio, squared_error };

// How one tree is grown, alone or in a forest.
struct GrowthOptions : Seeded {
  Criterion criterion = Criterion::automatic;
  std::optional<int> max_depth;
  std::optional<int> max_leaf_nodes;
  int min_samples_split = 2;
  int min_samples_leaf = 1;
  double min_weight_fraction_leaf = 0;
  double min_impurity_decrease = 0;
  std::optional<int> max_bins;
  OptionValue class_weight;

  static void describe(auto& option) {
    using Self = GrowthOptions;
    option("criterion", &Self::criterion, one_of({"auto", "gini", "entropy", "gain_ratio", "squared_error"}),
           "What a split improves; auto is gini for classes and squared_error for regression.");
    option("max_depth", &Self::max_depth, at_least(1), "Most splits from the root to a leaf.");
    option("max_leaf_nodes", &Self::max_leaf_nodes, at_least(2), "Most leaves in a tree; the best splits come first.");
    option("min_samples_split", &Self::min_samples_split, at_least(2), "Fewest rows in a node that is split.");
    option("min_samples_leaf", &Self::min_samples_leaf, at_least(1), "Fewest rows in a leaf.");
    option("min_weight_fraction_leaf", &Self::min_weight_fraction_leaf, between(0, 0.5),
           "Least share of the whole weight in a leaf.");
    option("min_impurity_decrease", &Self::min_impurity_decrease, at_least(0),
           "Least fall in impurity, times the node's share of the weight, that a split must bring.");
    option("max_bins", &Self::max_bins, between(2, wide_bins),
           "Most thresholds tried for a column at one node. By default a single tree tries all on up to 20,000 rows "
           "and 256 on more, and a forest 64.");
    option("class_weight", &Self::class_weight, anything(), class_weight_help);
    Seeded::describe(option);
  }
};

struct TreeOptions : GrowthOptions {
  OptionValue ccp_alpha = 0.0;
  int ccp_folds = 5;

  static void describe(auto& option) {
    GrowthOptions::describe(option);
    option("ccp_alpha", &TreeOptions::ccp_alpha, anything(),
           "Prune to the least impurity + ccp_alpha * leaves; \"cv\" chooses it by cross-validation.");
    option("ccp_folds", &TreeOptions::ccp_folds, at_least(2), "Folds that choose ccp_alpha when it is \"cv\".");
  }
};

struct TreeFit {
  std::shared_ptr<const TreeEnsemble> model;
  double ccp_alpha = 0;  // as given or chosen
};

TreeFit fit_tree(const Dataset& data, const TreeOptions& options, Context& context);

// Of the tree that the options grow, before any pruning.
PruningPath pruning_path(const Dataset& data, const GrowthOptions& options, Context& context);

}  // namespace winze
