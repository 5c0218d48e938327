#pragma once

#include <functional>

#include "winze/explain/importance.h"
#include "winze/model/tree_ensemble.h"

namespace winze {

// The classic measure: each column's share of the impurity that the splits took off the training rows. It favours
// columns with many values, noise included.
Importance impurity_importance(const TreeEnsemble& model);

// The rows that one tree, given by its index, was not grown on.
using UnseenRows = std::function<Rows(std::size_t tree)>;

// The same sum, with each split judged on rows that it was not chosen on: a split on noise earns zero on average, and
// may earn less. Values are per unit of weight, and are not scaled to sum to 1. `data` has the model's classes. Without
// `unseen` all its rows must be new to the model; with it they are the training rows of trees grown on bags.
Importance heldout_impurity_importance(const TreeEnsemble& model, const Dataset& data, Context& context,
                                       const UnseenRows& unseen = {});

}  // namespace winze
