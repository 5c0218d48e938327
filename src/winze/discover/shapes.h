#pragma once

#include "winze/discover/search.h"

namespace winze {

// Unscored: hinges of `parent` at several quantiles, and its logarithm, root and square where they are defined.
Candidates shapes_of(const Candidate& parent, const Search& search);

}  // namespace winze
