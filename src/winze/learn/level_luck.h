#pragma once

#include <algorithm>
#include <cstddef>

namespace winze {

// What a split on a category can gain by luck, in units of what one fixed split gains by luck: one for each level,
// since the split may sort the levels by their noise. A cut on numbers has its luck too, about as much as the first
// few levels bring, so those are free.
inline double level_luck(std::size_t levels) {
  constexpr double free_levels = 4;
  return std::max(0.0, static_cast<double>(levels) - free_levels);
}

}  // namespace winze
