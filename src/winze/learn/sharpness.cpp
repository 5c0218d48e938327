#include "winze/learn/sharpness.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace winze {
namespace {

// A first and a second derivative.
struct Bend {
  double first = 0;
  double second = 0;
};

// Of one row's cross-entropy, by the factor.
Bend row_derivatives(std::span<const double> scores, std::size_t label, double factor, double doubt) {
  const double top = *std::max_element(scores.begin(), scores.end());
  double total = 0;
  double mean = 0;
  double square = 0;
  double plain_mean = 0;
  for (const double score : scores) {
    const double gap = score - top;
    const double odds = gap == 0 ? 1 : std::exp(factor * gap);
    total += odds;
    mean += odds * gap;
    square += odds * gap * gap;
    plain_mean += gap;
  }
  mean /= total;
  plain_mean /= static_cast<double>(scores.size());
  return {mean - (1 - doubt) * (scores[label] - top) - doubt * plain_mean, square / total - mean * mean};
}

}  // namespace

double fit_sharpness(const Matrix& scores, std::span<const double> y, std::span<const double> weights,
                     Context& context) {
  constexpr std::size_t block = 4096;
  const double total =
      weights.empty() ? static_cast<double>(y.size()) : std::accumulate(weights.begin(), weights.end(), 0.0);
  const double doubt = 2 / (std::max(total, 2.0) + 2);
  const auto derivatives = [&](double factor) {
    std::vector<Bend> parts(y.size() / block + 1);
    context.for_blocks(y.size(), block, [&](std::size_t begin, std::size_t end) {
      Bend sum;
      for (std::size_t row = begin; row < end; ++row) {
        const double pair[] = {0, scores(row, 0)};
        const Bend own = row_derivatives(scores.columns == 1 ? std::span<const double>(pair) : scores.row(row),
                                         static_cast<std::size_t>(y[row]), factor, doubt);
        sum.first += (weights.empty() ? 1 : weights[row]) * own.first;
        sum.second += (weights.empty() ? 1 : weights[row]) * own.second;
      }
      parts[begin / block] = sum;
    });
    return std::accumulate(parts.begin(), parts.end(), Bend{}, [](Bend a, Bend b) {
      return Bend{a.first + b.first, a.second + b.second};
    });
  };

  // Newton's method, kept inside the interval known to hold the root.
  const Bend flat = derivatives(0);
  if (!(flat.second > 0) || !std::isfinite(flat.second)) return 1;
  if (flat.first >= 0) return 1e-3 / std::sqrt(flat.second / total);
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  double factor = -flat.first / flat.second;
  for (int step = 0; step < 60; ++step) {
    const Bend here = derivatives(factor);
    const double next = factor - here.first / here.second;
    if (std::abs(next - factor) <= 1e-5 * factor) return next;
    (here.first < 0 ? low : high) = factor;
    factor = next > low && next < std::min(high, 10 * factor) ? next : std::min(10 * factor, (low + high) / 2);
  }
  return factor;
}

}  // namespace winze
