#pragma once

#include "winze/data/dataset.h"

namespace winze {

// For each row, a number from 0.
using Units = std::vector<std::uint32_t>;

// Numbers the rows so that those which must stay on one side of any split share a number: a group's rows or, without
// groups, copies of one row. Rows that are alike by chance, as with a few small categories, are not copies.
Units inseparable_units(const Dataset& data);

std::size_t count_units(const Units& units);

}  // namespace winze
