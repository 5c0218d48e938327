#pragma once

#include <cstddef>

namespace winze {

// What `spell` may overwrite, which is more than it keeps.
inline constexpr std::size_t spelling_room = 64;

// Writes the shortest text that reads back as `number`, as fmt's "{}" does but faster, and gives its end.
char* spell(char* out, double number);

}  // namespace winze
