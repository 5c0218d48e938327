#pragma once

#include "winze/discover/search.h"

namespace winze {

// Has the search score against a constant and a linear model of the columns.
void use_linear_baseline(Search& search);

// Forward selection for a linear model, in rounds: each takes the few candidates that explain most of its residual,
// and offers the next their hinges, logarithms and pairs. Features are always finite; their gains are relative.
std::vector<Feature> select_for_linear(Search& search, const Candidates& candidates);

}  // namespace winze
