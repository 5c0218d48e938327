#pragma once

#include <cmath>

#include "winze/base/error.h"

namespace winze {

// The largest power of two that scales `sum` to below `limit`. Values so scaled and rounded add up exactly. The odd
// factor keeps round sums off the boundaries, so that the order in which `sum` was added does not matter.
inline double power_of_two_scale(double sum, double limit) {
  require(std::isfinite(sum), "the target or the weights are too large to add up, or learning_rate is far too high");
  return sum > 1e-290 ? std::ldexp(1.0, std::ilogb(limit * 0.99873 / sum)) : 1;
}

// To the nearest whole number, for magnitudes below 2^51.
inline double nearest_whole(double value) { return value + 0x1.8p52 - 0x1.8p52; }

}  // namespace winze
