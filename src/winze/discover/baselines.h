#pragma once

#include "winze/discover/search.h"
#include "winze/learn/boosting.h"

// The boosters that candidates for trees are scored against.
namespace winze {

// Has the search score against a constant, an additive model and a boosted model, as far as each beats the one before.
void use_boosted_baselines(Search& search);

// Has the search score against a constant, and a booster that has `features` beside the columns.
void use_baseline_with(Search& search, const Bins& features);

// The columns that the search's boosters see: of very many, those that matter most.
Bins baseline_bins(const Search& search);

// Folds of the search's rows; none, if these cannot be split.
std::vector<Fold> inner_folds(const Search& search, int count);

// A booster for `rows` rows that takes larger steps than a user's would, to finish sooner.
BoostingOptions quick_booster(std::size_t rows, std::uint64_t seed);

}  // namespace winze
