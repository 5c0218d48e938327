#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace winze {

// Rows are taken this many at a time, each value as one byte.
inline constexpr std::size_t leaf_block = 256;

// A bit for each byte.
struct alignas(16) ByteSet : std::array<std::uint8_t, 32> {};

// Leaves are numbered from left to right, and a row starts at leaf 0. A split moves the rows that stand at its
// leftmost leaf, and go right, to the leftmost leaf of its right side.
struct ByteSplit {
  std::uint32_t column;
  std::int32_t set;  // the bytes that go right; if negative, those for which int8(byte + shift) > limit
  std::uint8_t from;
  std::uint8_t to;
  std::int8_t shift;
  std::int8_t limit;
};

// The leaf of each row of a block, whose column j is at bytes[j * leaf_block]. Parents come before their children.
void find_leaves(std::span<const ByteSplit> splits, const ByteSet* sets, const std::uint8_t* bytes,
                 std::uint8_t* leaves);

}  // namespace winze
