#pragma once

#include <algorithm>

#include "winze/base/random.h"
#include "winze/data/column.h"

namespace winze {

// Puts a random one of the items from `next` on at `next`, and returns it: one step of a shuffle.
inline std::uint32_t draw_next(std::span<std::uint32_t> items, std::size_t next, Random& random) {
  std::swap(items[next], items[next + random.below(items.size() - next)]);
  return items[next];
}

// `count` of the items, without replacement.
inline std::vector<std::uint32_t> draw(std::vector<std::uint32_t> items, std::size_t count, Random& random) {
  if (count >= items.size()) return items;
  for (std::size_t next = 0; next < count; ++next) draw_next(items, next, random);
  items.resize(count);
  return items;
}

// A share of `total`, rounded, and at least one.
inline std::size_t share_of(double share, std::size_t total) {
  return std::max<std::size_t>(1, std::llround(share * static_cast<double>(total)));
}

}  // namespace winze
