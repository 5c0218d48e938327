#pragma once

#include "winze/select/probes.h"

namespace winze {

// For each column, the partner with which it explains most of the target beyond what the two explain apart: by a
// product, as in XOR, or by a difference, as when two columns share their noise. The p-value allows for the search.
//
// Every pair is screened by matrix products, and each column's best are then tested with care. With `focus`, only pairs
// that hold one of those columns are tried. With `only_promising`, pairs that cannot be significant are not tested.
std::vector<Finding> test_pairs(const Probes& probes, const Directions& target, bool only_promising, Context& context,
                                std::span<const std::size_t> focus = {});

}  // namespace winze
