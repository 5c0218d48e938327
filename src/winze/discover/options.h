#pragma once

#include "winze/base/options.h"

namespace winze {

enum class ForModel { trees, linear };
enum class Judge { model, knn, stump };
enum class FirstPass { gradient, rosenbaum, chi2, knn, svm };

struct DiscoveryOptions : Seeded {
  ForModel for_model = ForModel::trees;
  int max_features = 30;
  std::optional<std::vector<std::string>> families;
  std::optional<std::vector<std::string>> operators;
  std::optional<std::vector<std::string>> exclude;
  std::optional<double> time_limit;
  Judge judge = Judge::model;
  std::optional<std::string> metric;
  OptionValue threshold = std::string("columns");
  int full_search_columns = 30;
  FirstPass first_pass = FirstPass::gradient;

  static void describe(auto& option) {
    using Self = DiscoveryOptions;
    option("for_model", &Self::for_model, one_of({"trees", "linear"}),
           "The kind of model that the features must help.");
    option("max_features", &Self::max_features, between(1, 1'000), "The most features to return.");
    option("families", &Self::families,
           one_of({"pairs", "residuals", "deep", "directions", "components", "counts", "crosses", "groups",
                   "target_means", "dates", "shapes"}),
           "The families of formulas to try; all, unless given. With operators and no families, only the operators.");
    option(
        "operators", &Self::operators, anything(),
        "The forms to try: templates over a, b, c and d, such as \"(a - b) / (a + b)\", or the names difference, sum, "
        "product, ratio, growth, inverse_growth, min, max, standard_difference, standard_sum and standard_product.");
    option("exclude", &Self::exclude, anything(),
           "Columns that no formula may use. The baseline model still sees them.");
    option("time_limit", &Self::time_limit, above(0), "Seconds after which the best features so far are returned.");
    option("judge", &Self::judge, one_of({"model", "knn", "stump"}),
           "What chooses among candidates: the model itself, or the cross-validated score of k nearest neighbours or "
           "a stump on each candidate alone.");
    option("metric", &Self::metric, anything(), "The score of the knn and stump judges; by default accuracy or r2.");
    option("threshold", &Self::threshold, one_of({"columns", "cv", "parents"}),
           "The score that the knn and stump judges require: a number, the upper quartile of the raw columns' scores "
           "(columns), the one that cross-validates best (cv), or the better parent's score (parents).");
    option(
        "full_search_columns", &Self::full_search_columns, at_least(0),
        "Up to this many numeric columns, the knn and stump judges see every pair; above it, a first pass thins them.");
    option("first_pass", &Self::first_pass, one_of({"gradient", "rosenbaum", "chi2", "knn", "svm"}),
           "The cheap test that thins the pairs on a subsample.");
    Seeded::describe(option);
  }

  bool wants(std::string_view family) const;
};

}  // namespace winze
