#include "winze/discover/summary.h"

#include <algorithm>

#include "winze/base/sort.h"

namespace winze {

Summary summarise(std::span<const double> values, std::span<const double> weights) {
  constexpr std::size_t most_rows = 4'096;
  values = values.first(std::min(values.size(), most_rows));
  const std::vector<double> sorted = sorted_values(values);
  if (sorted.empty()) return {};
  const std::size_t tail = sorted.size() / 200;
  const std::size_t skipped = sorted[tail] < sorted[sorted.size() - 1 - tail] ? tail : 0;
  Summary summary{.median = sorted[sorted.size() / 2],
                  .low = sorted[skipped],
                  .high = sorted[sorted.size() - 1 - skipped],
                  .least = sorted.front(),
                  .greatest = sorted.back(),
                  .known = sorted.size()};
  for (std::size_t i = 0; i < sorted.size(); ++i) summary.distinct += i == 0 || sorted[i] != sorted[i - 1] ? 1 : 0;
  summary.zero_share =
      static_cast<double>(std::count(sorted.begin(), sorted.end(), 0.0)) / static_cast<double>(sorted.size());

  double total = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    const double weight = weights.empty() ? 1 : weights[row];
    const double offset = std::clamp(values[row], summary.low, summary.high) - summary.median;
    total += weight;
    sum += weight * offset;
    squares += weight * offset * offset;
  }
  const double variance = squares / total - (sum / total) * (sum / total);
  if (!std::isnormal(variance) || variance < 0) return summary;
  summary.mean = summary.median + sum / total;
  summary.deviation = std::sqrt(variance);
  return summary;
}

std::vector<float> standardised(std::span<const double> values, const Summary& summary) {
  std::vector<float> scaled(values.size());
  if (summary.deviation == 0) return scaled;
  const double scale = 1 / summary.deviation;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double held = std::min(std::max(values[row], summary.low), summary.high);
    scaled[row] = std::isnan(values[row]) ? 0 : static_cast<float>((held - summary.mean) * scale);
  }
  return scaled;
}

}  // namespace winze
