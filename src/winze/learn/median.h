#pragma once

#include <span>

namespace winze {

struct WeightedValue {
  double value;
  double weight;
};

// Where the weight parts evenly between two values, their mean. Reorders the items, of which there must be some.
double weighted_median(std::span<WeightedValue> items);

}  // namespace winze
