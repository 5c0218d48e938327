#pragma once

#include "winze/discover/search.h"

namespace winze {

struct Listed {
  Candidate candidate;  // with its statistics fitted
  BinnedColumn bins;
};

// `offered`, in its order, less any that repeats a column or one of `known`. Of those that order the rows almost alike,
// the better or else the simpler stays.
std::vector<Listed> without_repeats(const Search& search, Candidates offered, const Bins& known = {});

// Up to `count` of the best, without repeats, and with a quota for each family and baseline.
std::vector<Listed> make_shortlist(const Search& search, const Candidates& candidates, std::size_t count,
                                   const Bins& known = {});

// The formula's values on the search's rows, binned.
BinnedColumn bin_formula(const Formula& formula, const Dataset& data);

}  // namespace winze
