#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace winze {

using Row = std::uint32_t;
using Rows = std::vector<Row>;

// 0, 1, ... count - 1.
Rows all_rows(std::size_t count);

// `count` of the rows 0 to `rows` - 1, drawn evenly and in ascending order; all of them if there are no more.
Rows sample_rows(std::size_t rows, std::size_t count, std::uint64_t seed);

}  // namespace winze
