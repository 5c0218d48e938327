#include "winze/select/ranking.h"

#include <algorithm>

#include "winze/base/sort.h"

namespace winze {

std::vector<double> Ranking::merits() const {
  std::vector<double> values = scores;
  for (double& value : values) value = merit(value);
  return values;
}

Ranking completed(Ranking ranking, const Dataset& data) {
  ranking.names = data.table.names();
  ranking.adjusted = benjamini_hochberg(ranking.p_values);
  if (ranking.order.empty()) ranking.order = highest_first(ranking.merits());
  return ranking;
}

std::vector<double> benjamini_hochberg(std::span<const double> p_values) {
  const Rows order = sort_order(p_values);
  std::vector<double> adjusted(p_values.size(), missing);
  double least = 1;
  for (std::size_t i = order.size(); i > 0; --i) {
    least = std::min(least, p_values[order[i - 1]] * static_cast<double>(order.size()) / static_cast<double>(i));
    adjusted[order[i - 1]] = least;
  }
  return adjusted;
}

}  // namespace winze
