#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <string_view>

// A packed document is JSON text, a NUL, and a tail of little-endian numbers. A list that lies in the tail stands in
// the text as {"packed": [TYPE, its first byte in the tail, its count]}.
namespace winze {

enum class PackedType { int8, int16, int32, float64 };
inline constexpr std::array<std::string_view, 4> packed_type_names{"int8", "int16", "int32", "float64"};

// Other machines write every list as text.
inline constexpr bool can_pack = std::endian::native == std::endian::little;

}  // namespace winze
