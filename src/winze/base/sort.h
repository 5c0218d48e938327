#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "winze/base/take.h"

namespace winze {

// The next three are radix sorts. Highway's own sort is not used: Debian 12's version corrupts the heap on some arrays
// with many ties.

// The positions of the values that are not NaN, by ascending value. Equal values keep their order.
std::vector<std::uint32_t> sort_order(std::span<const double> values);

// The values that are not NaN, ascending.
std::vector<double> sorted_values(std::span<const double> values);

// Ranks from 1; equal values share their mean rank and NaN stays NaN. A weight counts as that many copies.
std::vector<double> ranks(std::span<const double> values, std::span<const double> weights = {});

// The positions of `values`, none of them NaN, from the highest to the lowest. Ties keep their order.
std::vector<std::size_t> highest_first(std::span<const double> values);

// The same by size, whatever the sign.
std::vector<std::size_t> largest_first(std::span<const double> values);

// Puts the items themselves in that order, by `value_of(item)`.
template <class Item, class ValueOf>
void sort_highest_first(std::vector<Item>& items, const ValueOf& value_of) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(value_of(item));
  items = items_at(items, highest_first(values));
}

}  // namespace winze
