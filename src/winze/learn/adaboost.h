#pragma once

#include "winze/learn/tree.h"

namespace winze {

struct AdaBoostOptions : GrowthOptions {
  int n_estimators = 50;
  double learning_rate = 1;

  AdaBoostOptions() { max_depth = 1; }

  static void describe(auto& option) {
    option("n_estimators", &AdaBoostOptions::n_estimators, at_least(1), "Most trees to grow.");
    option("learning_rate", &AdaBoostOptions::learning_rate, above(0), "Multiplies each tree's vote.");
    GrowthOptions::describe(option);
  }
};

struct AdaBoostFit {
  std::shared_ptr<const TreeEnsemble> model;
  std::vector<double> estimator_weights;  // each tree's vote
  std::vector<double> estimator_errors;   // its weighted share of wrong rows
};

// SAMME, for classes only. It ends early at a tree that is perfect, or no better than chance.
AdaBoostFit fit_adaboost(const Dataset& data, const AdaBoostOptions& options, Context& context);

}  // namespace winze
