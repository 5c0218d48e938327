#pragma once

#include "winze/discover/search.h"

namespace winze {

// A dense sample of `data`, as large as the search and the evidence can use; all of it, if it is no larger.
// Weights that do not count copies get a mean of 1, since penalties and stored counts are in units of a row.
Dataset working_rows(const Dataset& data, std::uint64_t seed, Context& context);

// Sorts the columns into those that models see and those that formulas may use, with a note on any left out.
Job make_job(const Dataset& data, const DiscoveryOptions& options, const Deadline& deadline, const ScreenRunner& runner,
             Context& context, std::vector<std::string>& notes);

}  // namespace winze
