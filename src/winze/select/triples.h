#pragma once

#include "winze/select/probes.h"

namespace winze {

// For each column, the best product of three columns that holds it, as in three-way parity: what that explains beyond
// the three and their pairs. The p-value allows for the search. Nothing is tried on a table too wide to afford it.
std::vector<Finding> test_triples(const Probes& probes, const Directions& target, Context& context);

}  // namespace winze
