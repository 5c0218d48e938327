#pragma once

#include "winze/discover/search.h"

namespace winze {

// Whether the options replace the vector screen of pairs.
bool uses_quick_tests(const Search& search);

// Every pair of a narrow table or, of a wide one, those that pass the options' first pass on a subsample. Scored.
Candidates quickly_tested_pairs(Search& search);

}  // namespace winze
