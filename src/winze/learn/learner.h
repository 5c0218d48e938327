#pragma once

#include <functional>

#include "winze/model/model.h"

namespace winze {

// A learner with its options chosen, for code that fits many models: bagging, cross-validation, selection.
using Learner = std::function<ModelPtr(const Dataset& data, std::uint64_t seed, Context& context)>;

}  // namespace winze
