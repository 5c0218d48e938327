#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace winze {

// The positions in `text`, which is shorter than 4 GB, of every byte that is one of `marks`.
std::vector<std::uint32_t> find_marks(std::string_view text, std::array<char, 4> marks);

// Sets a bit for each value that is not NaN, from the lowest bit of the first byte on, and clears the other bits of
// the bytes that it reaches. Gives the number of NaNs.
std::size_t mark_known(std::span<const double> values, std::uint8_t* bits);

}  // namespace winze
