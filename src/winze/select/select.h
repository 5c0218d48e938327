#pragma once

#include "winze/learn/learner.h"
#include "winze/select/rank.h"

namespace winze {

// Of a test, where no rule is given.
inline constexpr double default_fdr = 0.05;

// The ranking methods, then forward, backward, mrmr and boruta.
std::vector<std::string> selection_methods();

struct SelectOptions : ScoreOptions {
  std::string method = "auto";
  std::optional<int> k = {};
  std::optional<double> threshold = {};
  std::optional<double> quantile = {};
  std::optional<double> fdr = {};
  std::string learner = "linear";
  Settings learner_settings = {};  // without any, linear has its defaults and boosting a small, quick model
  double tol = 1e-3;
  std::optional<int> shortlist = 3;
  int max_iter = 100;

  static void describe(auto& option) {
    using Self = SelectOptions;
    option("method", &Self::method, one_of(selection_methods()),
           "How to choose. auto needs no k, and keeps columns that matter alone, in a pair, or given the others.");
    option("k", &Self::k, at_least(1), "Keep this many columns; with a threshold, quantile or fdr, at most this many.");
    option("threshold", &Self::threshold, anything(), "Keep the columns whose score is at least this good.");
    option("quantile", &Self::quantile, winze::between(0, 1), "Keep the columns from this quantile of the scores up.");
    option("fdr", &Self::fdr, fraction(),
           "Keep columns up to this false-discovery rate. With no other rule, 0.02 for auto and 0.05 for other tests.");
    option("learner", &Self::learner,
           one_of({"linear", "boosting", "tree", "forest", "bagging", "adaboost", "list", "prototype"}),
           "The model that forward and backward cross-validate.");
    option("tol", &Self::tol, at_least(0),
           "Without k, forward and backward need a column to be worth this share of a constant model's loss, and more "
           "than its standard error over the folds.");
    option(
        "shortlist", &Self::shortlist, at_least(1),
        "With the linear or boosting learner, refit in full only this many candidates a step, those that a quick fit "
        "likes best; none refits all.");
    option("max_iter", &Self::max_iter, at_least(1), "Most rounds of boruta.");
    ScoreOptions::describe(option);
  }
};

// A column that forward added or backward removed, and the cross-validated metric afterwards.
struct GreedyStep {
  std::size_t column = 0;
  double value = 0;
};

struct Selection {
  Ranking ranking;                // the scores behind the choice, for every method
  std::vector<std::size_t> kept;  // the best first
  std::string rule = {};          // such as "the best 10"

  std::size_t rounds = 1;  // of boruta

  // Of forward and backward.
  std::string metric = {};
  double first_value = missing;  // before any step
  std::vector<GreedyStep> steps = {};
};

// Fits on some columns of a fold's training rows, and predicts its test rows as a Model would.
using FoldPredictor = std::function<Matrix(std::span<const std::size_t> columns, const Fold& fold, Context& context)>;

// `data` must outlive the result.
FoldPredictor fold_predictor(const Dataset& data, Learner learner, std::uint64_t seed);

// Forward and backward use `predictor`, if it is given, in place of the options' learner.
Selection select_columns(const Dataset& data, const SelectOptions& options, Context& context,
                         const FoldPredictor& predictor = {});

}  // namespace winze
