#pragma once

#include "winze/learn/forest.h"
#include "winze/learn/learner.h"

namespace winze {

struct BaggingOptions : Seeded {
  std::string estimator = "tree";
  int n_estimators = 50;
  OptionValue max_samples;
  OptionValue max_features;
  bool bootstrap = true;
  Voting voting = Voting::probability;
  bool oob_score = false;
  OptionValue class_weight;

  static void describe(auto& option) {
    using Self = BaggingOptions;
    option("estimator", &Self::estimator, anything(), "The learner to bag, by name.");
    option("n_estimators", &Self::n_estimators, at_least(1), "Members to fit.");
    option("max_samples", &Self::max_samples, anything(),
           "Rows drawn for each member: a count, a share, or none for as many as there are.");
    option("max_features", &Self::max_features, anything(),
           "Columns drawn for each member: a count, a share, sqrt, log2, or none for all.");
    option("bootstrap", &Self::bootstrap, anything(), "Draw each member's rows with replacement.");
    option("voting", &Self::voting, one_of({"probability", "plain", "weighted"}),
           "Average the members' probabilities, count their votes, or weigh each vote by the member's out-of-bag "
           "accuracy (in regression, by the inverse of its out-of-bag squared error).");
    option("oob_score", &Self::oob_score, anything(), "Score each row by the members that did not draw it.");
    option("class_weight", &Self::class_weight, anything(), class_weight_help);
    Seeded::describe(option);
  }
};

// As in ForestFit.
struct BaggingFit {
  ModelPtr model;
  Matrix oob_predictions;
  double oob_score = missing;
};

// A Committee of what `member` fits; `options.estimator` is not read. Rows and columns are drawn as a forest draws
// them.
BaggingFit fit_bagging(const Dataset& data, const Learner& member, const BaggingOptions& options, Context& context);

// The forest that is a bagging of such trees, and is much faster to fit and to predict with.
ForestOptions as_forest(const BaggingOptions& options, const GrowthOptions& tree = {});

}  // namespace winze
