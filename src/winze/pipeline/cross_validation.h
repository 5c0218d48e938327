#pragma once

#include "winze/learn/learner.h"
#include "winze/metrics/evaluation.h"

namespace winze {

struct CrossValidation {
  Evaluation pooled;  // of all folds' test rows together
  std::vector<Evaluation> folds;
};

// The folds are those of `make_folds`. Whatever the learner does, discovery included, it does on a fold's training
// rows alone. No metrics means all that fit the task.
CrossValidation cross_validate(const Dataset& data, const Learner& learner, int folds, std::uint64_t seed,
                               Context& context, const std::vector<Metric>& metrics = {},
                               std::optional<std::size_t> positive = {});

}  // namespace winze
