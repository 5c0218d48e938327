#pragma once

#include "winze/pipeline/cross_validation.h"
#include "winze/pipeline/train.h"

namespace winze {

// The model's rules, tree or weights, its features and its scores. With `data`, in the model's classes, it adds what
// the model relies on, judged on unseen rows, and a single tree's pruning path; either may fit the learner again.
std::string model_page(const Trained& trained, const Dataset* data, const CrossValidation* validation,
                       Context& context);

}  // namespace winze
