#pragma once

#include "winze/data/bins.h"

namespace winze {

// Columns whose bins occur in few combinations, as one-hot and mostly constant columns do, numbered by combination.
// One histogram of the bundle then gives those of all its members.
struct Bundle {
  struct Member {
    std::uint32_t column;
    std::uint8_t usual;                                          // its bin in every combination but these:
    std::vector<std::pair<std::uint8_t, std::uint8_t>> unusual;  // combination and bin
  };
  std::vector<Member> members;
  std::size_t combinations = 1;
  std::vector<std::uint8_t> codes;  // the combination of each row
};

// Fewer columns are summed as fast one by one.
inline constexpr std::size_t least_bundled = 3;

// Over the first `rows` rows. No column is in two bundles.
std::vector<Bundle> find_bundles(const Bins& bins, std::size_t rows, const Context& context);

}  // namespace winze
