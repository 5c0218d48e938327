#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace winze {

// Copies each row to `left` if its key is from `low` to `high`, else to `right`, in order; returns how many went left.
// Each list needs room for all the rows. `left` may be the rows' own memory, or begin before it.
std::size_t deal_rows(std::span<const std::uint32_t> rows, const std::int32_t* keys, std::int32_t low,
                      std::int32_t high, std::uint32_t* left, std::uint32_t* right);

}  // namespace winze
