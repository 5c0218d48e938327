#pragma once

#include <cstddef>

namespace winze {

// Raw scores of some rows, one score after another: that of row i and score k is first[k * stride + i].
// A single score is the log odds of class 1.
struct ScoreBlock {
  const double* first;
  std::size_t rows;
  std::size_t scores;
  std::size_t stride;
};

// The logistic or softmax function. `out` is laid out like the scores, and may be the same memory.
void to_probabilities(const ScoreBlock& block, double* out);

// Minus the logarithm of each row's probability of its class `y`.
void log_losses(const ScoreBlock& block, const double* y, double* out);

enum class Slope {
  residual,     // of squared error, from the prediction
  sign,         // of absolute error, from the prediction
  probability,  // of log loss, from the probability of class `label`
};

// `weights` may be null.
void derivatives(Slope slope, const double* predictions, const double* y, double label, const double* weights,
                 std::size_t rows, double* gradients, double* hessians);

}  // namespace winze
