#pragma once

#include "winze/base/matrix.h"

namespace winze {

struct TargetSpec;

// How raw scores become a prediction.
enum class Link {
  identity,  // the scores are the value, or already a probability for each class
  logistic,  // one score, the log odds of the second class
  softmax,   // a score for each class
};

// That of boosted and linear scores.
Link link_for(const TargetSpec& target);

Matrix apply_link(Link link, Matrix scores);

// The vector kernels take one score after another, where a Matrix holds one row after another.
Matrix transposed(Matrix matrix);

}  // namespace winze
