#pragma once

#include "winze/select/select.h"

namespace winze {

// A quick estimate of how the loss would change, for each candidate (row) and each of some folds (column), if the
// candidate were added to the `current` columns, or removed if it is one of them.
using QuickChanges =
    std::function<Matrix(std::span<const std::size_t> current, std::span<const std::size_t> candidates, Context&)>;

struct GreedyModel {
  FoldPredictor predict;
  QuickChanges quick = {};
  bool quick_is_mse = false;  // exactly that of the model, on every fold
};

// The data and the folds must outlive these. Ridge regression, on the classes if need be, is solved from cached rows of
// the Gram matrix; boosting bins the columns once and tries a candidate for a few rounds on top of the current trees.
GreedyModel greedy_linear(const Dataset& data, std::span<const Fold> folds, Context& context);
GreedyModel greedy_boosting(const Dataset& data, std::span<const Fold> folds, std::uint64_t seed, Context& context);

// Forward selection or backward elimination, as the options' method says.
Selection select_greedily(const Dataset& data, const SelectOptions& options, const FoldPredictor& predictor,
                          Context& context);

}  // namespace winze
