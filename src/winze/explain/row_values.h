#pragma once

#include "winze/base/options.h"
#include "winze/learn/learner.h"

namespace winze {

struct RowValueOptions : Seeded {
  int n_rounds = 3;

  static void describe(auto& option) {
    option("n_rounds", &RowValueOptions::n_rounds, between(1, 10'000),
           "Times that each row is left out of the bag, at three fits a round. A forest needs none: it has bags.");
    Seeded::describe(option);
  }
};

// By the rows of the user's table: those that have no target or no weight, or were never out of the bag, are missing.
struct RowValues {
  // The probability that models which did not see a row give to its label or, in regression, minus their squared error.
  std::vector<double> values;
  std::vector<double> given;      // the target, or its class
  std::vector<double> predicted;  // those models' value, or their likeliest class
  Rows suspects;                  // probably mislabelled, the least valuable first
};

// Each row's mean prediction by models fitted on bags of two thirds of the rows, without it. Bags keep groups and
// copies of a row whole and, with times, come before the rows that they predict.
Matrix out_of_bag_predictions(const Learner& learner, const Dataset& data, const RowValueOptions& options,
                              Context& context);

// `predictions` are out of bag, and missing where there is none.
RowValues row_values(const Matrix& predictions, const Dataset& data);

}  // namespace winze
