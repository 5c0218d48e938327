#pragma once

#include "winze/base/matrix.h"
#include "winze/data/dataset.h"
#include "winze/kernels/losses.h"
#include "winze/model/link.h"

namespace winze {

enum class Loss { automatic, squared_error, absolute_error, log_loss };

// The loss that `automatic` stands for. One that does not suit the task is an error.
Loss loss_for(const TargetSpec& target, Loss asked);

// These two take a loss that is not `automatic`.
Slope slope_of(Loss loss);
void block_losses(Loss loss, const ScoreBlock& scores, const double* y, double* out);

// A single score is that of the second class.
inline double class_of_score(std::size_t score, std::size_t scores) {
  return scores == 1 ? 1 : static_cast<double>(score);
}

// In these, `scores` are raw and have `target.scores()` columns. Weights are not applied.

// (score - y)^2, or minus the logarithm of the true class's probability.
std::vector<double> row_losses(const Dataset& targets, const Matrix& scores);

// Shaped like the scores. The gradient is prediction - y ; the hessian 1 or p(1 - p).
struct Derivatives {
  Matrix gradients;
  Matrix hessians;
};
Derivatives row_derivatives(const Dataset& targets, const Matrix& scores);

}  // namespace winze
