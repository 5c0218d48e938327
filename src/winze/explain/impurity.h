#pragma once

#include "winze/explain/importance.h"
#include "winze/learn/forest.h"
#include "winze/model/tree_ensemble.h"

namespace winze {

// The classic measure: each column's share of the impurity that the splits took off the training rows. It favours
// columns with many values, noise included.
Importance impurity_importance(const TreeEnsemble& model);

// The same sum, with each split judged on rows that it was not chosen on: a split on noise earns zero on average, and
// may earn less. Values are per unit of weight, and are not scaled to sum to 1. `data` has the model's classes, and
// all its rows must be new to the model.
Importance heldout_impurity_importance(const TreeEnsemble& model, const Dataset& data, Context& context);

// The same for a forest that was fitted on `data` with `options`: each tree is judged on the rows out of its bag.
Importance out_of_bag_importance(const TreeEnsemble& forest, const Dataset& data, const ForestOptions& options,
                                 Context& context);

}  // namespace winze
