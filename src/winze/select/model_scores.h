#pragma once

#include "winze/select/rank.h"

// Rankings by a model of all the columns together.
namespace winze {

// The penalty at which each column enters the path.
Ranking rank_by_lasso(const Dataset& data, const ScoreOptions& options, Context& context);

// The impurity that a forest's splits take off rows that their tree did not see.
Ranking rank_by_trees(const Dataset& data, const ScoreOptions& options, Context& context);

// The loss of boosted trees on unseen rows when a column is shuffled, averaged over folds.
Ranking rank_by_permutation(const Dataset& data, const ScoreOptions& options, Context& context);

// The step of the path with the least extended Bayesian information criterion.
std::size_t best_lasso_step(const LassoPath& path, const Dataset& data);

// Each column's weight, per standard deviation, in a default linear SVM (for a numeric target, ridge regression).
// Signed where there is one weight; over several classes or levels, their root mean square.
std::vector<double> svm_weights(const Dataset& data, Context& context);

}  // namespace winze
