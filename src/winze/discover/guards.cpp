#include "winze/discover/guards.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/rounding.h"

namespace winze {
namespace {

Formula with_rounded_guard(Formula formula, double low, double high, double median) {
  const double grain = (high - low) / 500;
  return guarded(std::move(formula), rounded(low, grain), rounded(high, grain), rounded(median, grain));
}

}  // namespace

Formula with_guard(Formula formula, const Summary& summary) {
  return with_rounded_guard(std::move(formula), summary.low, summary.high, summary.median);
}

Formula with_wide_guard(Formula formula, const Dataset& data) {
  const std::vector<double> sorted = sorted_values(evaluate(formula, data.table));
  if (sorted.empty()) return guarded(std::move(formula), 0, 0, 0);
  const double margin = sorted.back() / 4 - sorted.front() / 4;
  constexpr double largest = std::numeric_limits<float>::max();
  return with_rounded_guard(std::move(formula), std::clamp(sorted.front() - margin, -largest, largest),
                            std::clamp(sorted.back() + margin, -largest, largest),
                            std::clamp(sorted[sorted.size() / 2], -largest, largest));
}

}  // namespace winze
