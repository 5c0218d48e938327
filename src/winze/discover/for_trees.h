#pragma once

#include "winze/discover/search.h"
#include "winze/learn/boosting.h"

namespace winze {

// Has the search score against a constant, an additive model and a boosted model, as far as each beats the one before.
void use_boosted_baselines(Search& search);

// The candidates that a booster finds most useful beside the columns, best first. Their gains are relative.
std::vector<Feature> select_for_trees(Search& search, const Candidates& candidates);

// A booster for `rows` rows that takes larger steps than a user's would, to finish sooner.
BoostingOptions quick_booster(std::size_t rows, std::uint64_t seed);

}  // namespace winze
