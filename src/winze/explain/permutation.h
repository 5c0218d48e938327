#pragma once

#include "winze/base/options.h"
#include "winze/explain/importance.h"
#include "winze/model/model.h"

namespace winze {

struct PermutationOptions : Seeded {
  int n_repeats = 5;
  std::optional<std::string> scoring;
  std::optional<std::string> positive;
  OptionValue max_samples = 1.0;

  static void describe(auto& option) {
    using Self = PermutationOptions;
    option("n_repeats", &Self::n_repeats, between(1, 100'000), "Times that each column is shuffled.");
    option("scoring", &Self::scoring, anything(),
           "The metric; by default log_loss for classes and mse for regression.");
    option("positive", &Self::positive, anything(), "The class that precision, recall, F1 and the curves are about.");
    option("max_samples", &Self::max_samples, anything(), "Rows to score on: a count, or a share.");
    Seeded::describe(option);
  }
};

// How much worse the model scores on `data`, which has its classes, when a part's values are shuffled among the rows.
// A group's columns are shuffled together. The interval allows for the draw of rows as well as of shuffles.
Importance permutation_importance(const Model& model, const Dataset& data, const PermutationOptions& options,
                                  Context& context, std::span<const ColumnGroup> groups = {});

}  // namespace winze
