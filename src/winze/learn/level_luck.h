#pragma once

#include <algorithm>
#include <cstddef>
#include <numbers>

namespace winze {

// What a split on a category gains by luck, in units of what one fixed split gains by luck. Sorting levels that are
// pure noise, and cutting them in two, captures 2 / pi of that for each level. A cut on numbers has its luck too, about
// as much as the first few levels bring, so those are free.
inline double level_luck(std::size_t levels) {
  constexpr double free_levels = 4;
  return 2 / std::numbers::pi * std::max(0.0, static_cast<double>(levels) - free_levels);
}

}  // namespace winze
