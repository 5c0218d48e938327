#pragma once

#include <charconv>
#include <string_view>

namespace winze {

// Walks a piece of code in which $0, $1, ... stand for operands: `text(string_view)` gets the code between them, and
// `operand(size_t)` each one's number. Users' text is never part of a pattern.
template <class Text, class Operand>
void scan_pattern(std::string_view pattern, const Text& text, const Operand& operand) {
  for (std::size_t at = pattern.find('$'); at != std::string_view::npos; at = pattern.find('$')) {
    text(pattern.substr(0, at));
    std::size_t number = 0;
    const char* end = std::from_chars(pattern.data() + at + 1, pattern.data() + pattern.size(), number).ptr;
    operand(number);
    pattern.remove_prefix(end - pattern.data());
  }
  text(pattern);
}

}  // namespace winze
