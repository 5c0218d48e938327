#pragma once

#include "winze/discover/options.h"
#include "winze/formula/recipe.h"

// The evidence of a whole recipe is about the set that the search found, so a changed recipe no longer carries it.
namespace winze {

// `recipe` with a typed formula at its end, whether it helps or not. The feature's own evidence says what it adds to
// the others, by cross-validation on `data`, which is also what its statistics are fitted on.
Recipe add_formula(Recipe recipe, std::string_view text, const Dataset& data, const DiscoveryOptions& options,
                   Context& context);

// `recipe` without the features that have these names, formulas or numbers (from 1).
Recipe remove_features(Recipe recipe, std::span<const std::string> which);

ForModel model_of(const Recipe& recipe);

}  // namespace winze
