#pragma once

#include "winze/base/options.h"
#include "winze/data/dataset.h"

namespace winze {

inline constexpr const char* class_weight_help =
    "Multiplies each row's weight by its class's: \"balanced\" evens the classes out, or give label=weight pairs.";

// Each row's weight times its class's; empty when all are 1. `class_weight` is none, "balanced", or weights by label,
// where a label left out has 1. A class may be given 0, so a weight here may be 0.
std::vector<double> class_weighted(const Dataset& data, const OptionValue& class_weight);

// The weight of each class by the same rules; empty for none.
std::vector<double> class_factors(const Dataset& data, const OptionValue& class_weight);

}  // namespace winze
