#pragma once

#include "winze/formula/recipe.h"

namespace winze {

// The features, evidence, dependencies, warnings and notes. `seconds` is how long the search took, if it just ran.
std::string recipe_text(const Recipe& recipe, std::optional<double> seconds = {});

// The same for programs. Unlike the saved file, it holds formulas as text alone.
std::string recipe_summary_json(const Recipe& recipe);

// Such as "log loss 0.412 -> 0.388 (5.8% lower, 95% interval 3.9 to 7.7)".
std::string evidence_text(const Evidence& evidence);

}  // namespace winze
