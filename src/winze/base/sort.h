#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Radix sorts. Highway's own sort is not used: Debian 12's version corrupts the heap on some arrays with many ties.
namespace winze {

// The positions of the values that are not NaN, by ascending value. Equal values keep their order.
std::vector<std::uint32_t> sort_order(std::span<const double> values);

// The values that are not NaN, ascending.
std::vector<double> sorted_values(std::span<const double> values);

// Ranks from 1; equal values share their mean rank and NaN stays NaN. A weight counts as that many copies.
std::vector<double> ranks(std::span<const double> values, std::span<const double> weights = {});

}  // namespace winze
