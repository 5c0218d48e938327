#pragma once

#include "winze/base/matrix.h"
#include "winze/select/column_scores.h"

namespace winze {

enum class Density { gaussian, histogram };

// In nats. Entry (k, l) is H(k, l), the mean of -log p_l(x) over class k; the diagonal holds the entropies.
struct CrossEntropies {
  Matrix values;

  // J = H(k, l) + H(l, k) - H(k) - H(l), averaged over the pairs of classes.
  double divergence() const;
};

// Calls use(column, its cross-entropies), from many threads. Categories always use a histogram, whose entropies are
// those of its bins' probabilities, with half a row added to each bin.
void column_cross_entropies(const Outcome& outcome, Density density, Context& context,
                            FunctionRef<void(std::size_t, const CrossEntropies&)> use);

// Of all the columns together, as one Gaussian for each class. A missing value counts as its class's mean.
CrossEntropies joint_cross_entropies(const Dataset& data, Context& context);

}  // namespace winze
