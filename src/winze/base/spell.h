#pragma once

#include <fmt/compile.h>

namespace winze {

// Enough for any number's text, and a separator.
inline constexpr std::size_t spelling_room = 32;

// Writes the shortest text that reads back as `number`, and gives its end.
inline char* spell(char* out, double number) { return fmt::format_to(out, FMT_COMPILE("{}"), number); }

}  // namespace winze
