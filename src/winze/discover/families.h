#pragma once

#include "winze/discover/search.h"

namespace winze {

struct Generated {
  Candidates candidates;  // scored; the tables of their statistics may still be empty
  std::vector<Dependency> dependencies;
  std::vector<std::string> leaks;
};

// Runs every family that the options ask for, against the search's baselines.
Generated generate_candidates(Search& search);

// Only the pairs and the formulas that grow from them, which are the quickest to search.
Candidates pairs_and_deeper(Search& search);

}  // namespace winze
