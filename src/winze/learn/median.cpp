#include "winze/learn/median.h"

#include <algorithm>
#include <numeric>

namespace winze {

double weighted_median(std::span<WeightedValue> items) {
  const auto lower = [](const WeightedValue& a, const WeightedValue& b) { return a.value < b.value; };
  const auto add = [](double sum, const WeightedValue& item) { return sum + item.weight; };
  double wanted = std::accumulate(items.begin(), items.end(), 0.0, add) / 2;
  while (items.size() > 1) {
    const auto middle = items.begin() + std::ssize(items) / 2;
    std::nth_element(items.begin(), middle, items.end(), lower);
    const double below = std::accumulate(items.begin(), middle, 0.0, add);
    if (below == wanted) return std::midpoint(std::max_element(items.begin(), middle, lower)->value, middle->value);
    items = below > wanted ? std::span(items.begin(), middle) : std::span(middle, items.end());
    if (below < wanted) wanted -= below;
  }
  return items.front().value;
}

}  // namespace winze
