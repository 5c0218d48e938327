#pragma once

#include "winze/data/bins.h"
#include "winze/data/folds.h"
#include "winze/learn/class_weight.h"
#include "winze/learn/loss.h"
#include "winze/model/tree_ensemble.h"

namespace winze {

struct BoostingOptions : Seeded {
  Loss loss = Loss::automatic;
  int n_estimators = 1000;
  double learning_rate = 0.1;
  std::optional<int> max_leaf_nodes = 31;
  std::optional<int> max_depth;
  int min_samples_leaf = 20;
  double min_child_weight = 1e-3;
  double l2_regularization = 0;
  double subsample = 1;
  double colsample_bytree = 1;
  int max_bins = narrow_bins;
  bool early_stopping = true;
  double validation_fraction = 0.1;
  int n_iter_no_change = 20;
  OptionValue class_weight;

  static void describe(auto& option) {
    using Self = BoostingOptions;
    option("loss", &Self::loss, one_of({"auto", "squared_error", "absolute_error", "log_loss"}),
           "What to minimise; auto is squared_error for regression and log_loss for classes.");
    option("n_estimators", &Self::n_estimators, at_least(1),
           "Most rounds. A round adds one tree, or one for each of three or more classes.");
    option("learning_rate", &Self::learning_rate, above(0), "Share of each tree's step that is taken.");
    option("max_leaf_nodes", &Self::max_leaf_nodes, at_least(2), "Most leaves in a tree.");
    option("max_depth", &Self::max_depth, at_least(1), "Most splits from the root to a leaf.");
    option("min_samples_leaf", &Self::min_samples_leaf, at_least(1), "Fewest rows in a leaf.");
    option("min_child_weight", &Self::min_child_weight, at_least(0), "Least sum of hessians in a leaf.");
    option("l2_regularization", &Self::l2_regularization, at_least(0), "Penalty on the squares of leaf values.");
    option("subsample", &Self::subsample, fraction(), "Share of the rows drawn for each round.");
    option("colsample_bytree", &Self::colsample_bytree, fraction(), "Share of the columns drawn for each tree.");
    option("max_bins", &Self::max_bins, between(2, narrow_bins), "Most bins in a column, besides one for missing.");
    option("early_stopping", &Self::early_stopping, anything(), "Choose the number of rounds on rows set aside.");
    option("validation_fraction", &Self::validation_fraction, Allowed{0, 0.9, true, {}},
           "Share of the rows set aside for early stopping. Small tables use cross-validation instead.");
    option("n_iter_no_change", &Self::n_iter_no_change, at_least(1), "Stop after this many rounds with no gain.");
    option("class_weight", &Self::class_weight, anything(), class_weight_help);
    Seeded::describe(option);
  }
};

std::shared_ptr<const TreeEnsemble> fit_boosting(const Dataset& data, const BoostingOptions& options, Context& context);

// The rounds that a booster holds. A round lacks the tree of any score for which it found no split.
int rounds_of(const TreeEnsemble& booster);

// Everything is as of the best round: the last, unless stopping early.
struct BoostedFit {
  std::vector<Tree> trees;          // their columns index the bins
  std::vector<double> base;         // zeros, where initial scores were given
  Matrix scores;                    // raw, for every row of the bins, initial scores included
  std::vector<double> column_gain;  // summed over each column's splits
  double test_loss = missing;       // the weighted mean of `row_losses` over the test rows, if any
  int rounds = 0;                   // may be 0: no tree helped
};

// Boosts on columns that are already binned, with at most `narrow_bins`. Trains on `rows.train` and scores
// `rows.test`, which may be empty, stopping early on them if the options say so; other rows are only carried along.
// Only the target, y and weights of `targets` are read. `initial_scores` has a row for every row of the bins.
BoostedFit boost(Bins bins, const Dataset& targets, const Fold& rows, const BoostingOptions& options, Context& context,
                 const Matrix* initial_scores = nullptr);

}  // namespace winze
