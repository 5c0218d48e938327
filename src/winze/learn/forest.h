#pragma once

#include "winze/learn/tree.h"

namespace winze {

enum class ColumnDraw { split, tree };
enum class Voting { probability, plain, weighted };

struct ForestOptions : GrowthOptions {
  int n_estimators = 100;
  OptionValue max_features = std::string("auto");
  ColumnDraw draw_features = ColumnDraw::split;
  bool bootstrap = true;
  OptionValue max_samples;
  Voting voting = Voting::probability;
  bool oob_score = false;

  static void describe(auto& option) {
    using Self = ForestOptions;
    option("n_estimators", &Self::n_estimators, at_least(1), "Trees to grow.");
    option("max_features", &Self::max_features, anything(),
           "Columns drawn: a count, a share, sqrt, log2, or none for all; auto is sqrt for classes and all for "
           "regression.");
    option("draw_features", &Self::draw_features, one_of({"split", "tree"}), "Draw columns for each split or tree.");
    option("bootstrap", &Self::bootstrap, anything(), "Draw each tree's rows with replacement.");
    option("max_samples", &Self::max_samples, anything(),
           "Rows drawn for each tree: a count, a share, or none for as many as there are.");
    option("voting", &Self::voting, one_of({"probability", "plain", "weighted"}),
           "Average the trees' probabilities, count their votes, or weigh each vote by the tree's out-of-bag accuracy "
           "(in regression, by the inverse of its out-of-bag squared error).");
    option("oob_score", &Self::oob_score, anything(), "Score each row by the trees that did not draw it.");
    GrowthOptions::describe(option);
  }

  bool needs_unseen_rows() const { return oob_score || voting == Voting::weighted; }
};

struct ForestFit {
  std::shared_ptr<const TreeEnsemble> model;
  // With `oob_score`: each row's prediction by the trees that did not draw it, missing if all did; and the weighted
  // accuracy or R^2 of those predictions.
  Matrix oob_predictions;
  double oob_score = missing;
};

ForestFit fit_forest(const Dataset& data, const ForestOptions& options, Context& context);

// The same with no columns drawn for a split, whatever `max_features` says; they may still be drawn for a tree.
ForestFit fit_bagged_trees(const Dataset& data, ForestOptions options, Context& context);

}  // namespace winze
