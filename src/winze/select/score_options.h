#pragma once

#include "winze/data/folds.h"
#include "winze/learn/prototype.h"
#include "winze/select/divergence.h"
#include "winze/select/lasso_path.h"

namespace winze {

// What the methods share; each reads only its own.
struct ScoreOptions : Seeded, DistanceOptions, LassoOptions {
  std::optional<std::string> positive = {};
  std::optional<std::string> scoring = {};
  int cv = 5;
  std::vector<Fold> folds = {};  // if any, these replace `cv`
  int n_neighbors = 15;
  std::optional<int> bins = {};
  std::optional<bool> discrete_features = {};
  Density density = Density::gaussian;

  static void describe(auto& option) {
    using Self = ScoreOptions;
    option("positive", &Self::positive, anything(),
           "The class that signs and pr_auc are about; by default the second.");
    option("scoring", &Self::scoring, anything(),
           "The cross-validated metric. By default roc_auc or r2 for knn and stump, and otherwise log_loss or mse.");
    option("cv", &Self::cv, winze::between(2, 1000),
           "Folds of cross-validation; in Python, also a splitter or (train, test) pairs.");
    option("n_neighbors", &Self::n_neighbors, at_least(1), "Neighbours that vote in knn.");
    option("bins", &Self::bins, winze::between(2, 255),
           "Bins of a continuous column in chi2, mutual_info and histograms; by default more with more rows.");
    option("discrete_features", &Self::discrete_features, anything(),
           "Whether mutual_info is exact over each distinct value; by default, where there are few for so many rows.");
    option("density", &Self::density, one_of({"gaussian", "histogram"}), "Each class's density in divergence.");
    DistanceOptions::describe(option);
    LassoOptions::describe(option);
    Seeded::describe(option);
  }
};

// The given folds, checked, or else `cv` of them.
std::vector<Fold> folds_for(const Dataset& data, const ScoreOptions& options);

// Refuses a cross-validated score that is NaN.
void require_defined(double mean_over_folds, Metric metric);

}  // namespace winze
