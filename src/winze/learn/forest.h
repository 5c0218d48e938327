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

// Refuses `max_features` or `max_samples` that do not fit the data, or that leave no row out where one is needed.
void check_draws(const Dataset& data, const ForestOptions& options);

// Whether `class_weight` sets each row's chance of being drawn, and so must not also weigh the drawn rows. A fully
// grown tree fits every row that it has, whatever its weight, so only this moves a forest toward the heavier class.
bool draws_by_class(const Dataset& data, const ForestOptions& options);

// How many times the forest fitted with these options drew each row for one of its trees: 0 is out of the bag.
// Where the rows have groups, whole groups are drawn.
std::vector<std::uint32_t> bag_counts(const Dataset& data, const ForestOptions& options, std::size_t tree);

// What `max_features` comes to for this data.
std::size_t columns_drawn(const Dataset& data, const ForestOptions& options);

// The columns of one tree, in ascending order, when they are drawn for each tree.
std::vector<std::uint32_t> tree_columns(const Dataset& data, const ForestOptions& options, std::size_t tree);

}  // namespace winze
