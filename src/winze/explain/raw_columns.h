#pragma once

#include "winze/explain/shap.h"
#include "winze/formula/recipe.h"

// From explanations of a model's inputs, some of which are a recipe's features, to explanations of the raw columns.
// A feature's part is shared equally among the columns that its formula reads, so every total stays as it was.
namespace winze {

Importance by_raw_column(const Importance& by_input, const Recipe& recipe, const Schema& raw);
ShapValues by_raw_column(const ShapValues& by_input, const Recipe& recipe, const Schema& raw);

}  // namespace winze
