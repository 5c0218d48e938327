#pragma once

#include <cstddef>

// Input past one of these is refused before any work that grows with it.
namespace winze::limits {

inline constexpr std::size_t rows = 2'000'000'000;
inline constexpr std::size_t columns = 200'000;
inline constexpr std::size_t classes = 2'000;
inline constexpr std::size_t formula_depth = 64;
inline constexpr std::size_t formula_nodes = 1'000;
inline constexpr std::size_t json_depth = 200;
inline constexpr std::size_t field_bytes = std::size_t{1} << 20;
inline constexpr int threads = 1'024;

}  // namespace winze::limits
