#pragma once

#include <optional>

#include "winze/data/dataset.h"
#include "winze/formula/formula.h"

namespace winze {

// What a set of features did for a model on rows that took no part in finding them. Gains are shares of `loss_before`.
struct Evidence {
  std::string loss;    // "log loss" or "squared error"
  std::string model;   // "trees" or "linear"
  std::string method;  // "holdout" or "folds"
  std::size_t rows = 0;
  double loss_before = 0;
  double loss_after = 0;
  double gain = 0;
  double low = 0;  // the 95% interval of the gain
  double high = 0;
};

struct Feature {
  std::string name;  // unique among the output's columns, and accepted by LightGBM and XGBoost
  Formula formula;
  std::string family;                     // such as "pairs" or "groups"; "typed" for the user's own
  double gain = 0;                        // its part of the recipe's gain
  std::optional<Evidence> evidence = {};  // of a typed formula: what it added to the features before it
};

// A relation that holds among the columns, such as `b = 2.7 * a + 40`.
struct Dependency {
  Formula left;
  Formula right;
  double fit = 0;  // the share of the left side's variance that the right side explains
  // Whether left - right, or left / right for a power law, varies with the target: between classes, if there are any.
  bool differs_by_target = false;
};

// Frozen: a row's features depend on that row and the recipe alone.
struct Recipe {
  Schema schema;  // every column that was searched; only those that features read keep their levels
  TargetSpec target;
  std::vector<Feature> features;  // best first
  std::vector<Dependency> dependencies = {};
  std::optional<Evidence> evidence = {};  // of the best set found, even where that was too weak to keep
  std::vector<std::string> leaks = {};    // a sentence on each column or formula that seems to give the target away
  std::vector<std::string> notes = {};
  std::size_t rows = 0;        // of the training data
  std::size_t candidates = 0;  // formulas that the search scored
  bool for_linear = false;     // whether the search was for a linear model, not for trees
};

// The columns that the features read, which are all that new data must have.
Schema needed_columns(const Recipe& recipe);

// The new columns alone. `table` is matched to the recipe by name.
Table compute_features(const Recipe& recipe, const Table& table, Context& context);

// The same, written to the caller's memory: for each feature, room for a value per row.
void compute_features(const Recipe& recipe, const Table& table, std::span<double* const> outputs, Context& context);

// Also calls written(feature, begin, end) while those rows are in the cache. `begin` is a multiple of 512.
void compute_features(const Recipe& recipe, const Table& table, std::span<double* const> outputs, Context& context,
                      FunctionRef<void(std::size_t, std::size_t, std::size_t)> written);

// Drops the levels of categories that no feature reads: they may be long lists of names.
void forget_unused_levels(Recipe& recipe);

// Refuses a recipe whose formulas do not fit its schema, or whose names clash.
void check_recipe(const Recipe& recipe);

// A readable output name for `formula` that no column or feature of `recipe` has yet.
std::string new_feature_name(const Recipe& recipe, const Formula& formula);

}  // namespace winze
