#pragma once

#include "winze/learn/prototype.h"
#include "winze/select/divergence.h"
#include "winze/select/lasso_path.h"

namespace winze {

// "auto" and every score that `rank_columns` knows.
std::vector<std::string> ranking_methods();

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

std::vector<Fold> folds_for(const Dataset& data, const ScoreOptions& options);

struct RankOptions : ScoreOptions {
  std::string method = "auto";

  static void describe(auto& option) {
    option("method", &RankOptions::method, one_of(ranking_methods()),
           "The score; auto shows several, and finds columns that matter only in combination.");
    ScoreOptions::describe(option);
  }
};

// A figure for each column, missing where it does not apply.
struct Figures {
  std::string name;
  std::vector<double> values;
};

// Every list but `order` is in the table's order.
struct Ranking {
  std::string method;
  std::string measure;  // what the scores are, such as "Pearson correlation"
  std::vector<std::string> names = {};
  std::vector<double> scores = {};
  std::vector<std::size_t> order = {};  // the best column first
  bool lower_is_better = false;
  bool is_signed = false;             // so that size is what counts
  std::vector<double> p_values = {};  // empty where there is no test
  std::vector<double> adjusted = {};  // by Benjamini and Hochberg
  std::vector<Figures> details = {};

  // Of pairs and auto: each column's best partner, or -1; and the columns that pass no test alone but one in a pair.
  std::vector<std::int32_t> partners = {};
  std::vector<std::size_t> only_in_combination = {};

  std::optional<LassoPath> path = {};           // of lasso
  std::optional<double> joint_divergence = {};  // of divergence, where the columns together have a Gaussian density

  // A score as a number of which more is better.
  double merit(double score) const { return is_signed ? std::abs(score) : lower_is_better ? -score : score; }
};

// Fills in the names, the adjusted p-values and, unless it is there, the order.
Ranking completed(Ranking ranking, const Dataset& data);

Ranking rank_columns(const Dataset& data, const RankOptions& options, Context& context);

// Only `Ranking::scores`, which can be much quicker.
std::vector<double> score_columns(const Dataset& data, const RankOptions& options, Context& context);

// The false-discovery rate at which each p-value would just be kept.
std::vector<double> benjamini_hochberg(std::span<const double> p_values);

}  // namespace winze
