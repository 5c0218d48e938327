#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// How people write numbers, truth values and names. Cells come here without their padding.
namespace winze::io {

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view strip_padding(std::string_view cell);

// Without spaces, tabs, line ends, NULs and no-break spaces at either end.
inline std::string_view unpadded(std::string_view cell) {
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  return !cell.empty() && is_visible(cell.front()) && is_visible(cell.back()) ? cell : strip_padding(cell);
}

// In lower case, in any alphabet.
std::string folded(std::string_view text);

// Blank, NA, n/a, null, ?, -, a spreadsheet's error and the like: missing, unless the column is a category.
bool is_missing_word(std::string_view cell);

std::optional<bool> read_boolean(std::string_view cell);

// Whether all of `cell` is a number as programs write it, which is then in `value`.
template <class Number>
bool parse_whole(std::string_view cell, Number& value) {
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return error == std::errc{} && end == cell.data() + cell.size();
}

// Digits alone, with any minus sign, that fit 64 bits.
std::optional<std::int64_t> read_integer(std::string_view cell);

// With `decimal` as its mark: also "1,234.5", "1 234,5", "$12", "(3.50)" and "12%", which is 0.12.
std::optional<double> read_number(std::string_view cell, char decimal);

// What a number says about the decimal mark. "1.234" and "1,234" are numbers with either.
enum class NumberForm { none, unmarked, point, comma, point_or_thousands, comma_or_thousands };
NumberForm number_form(std::string_view cell);

// The same for a cell like -12 or 3.5, as most are; `none` for any other.
inline NumberForm plain_number_form(std::string_view cell) {
  const std::size_t first = cell.starts_with('-') ? 1 : 0;
  std::size_t point = first;
  while (point < cell.size() && is_digit(cell[point])) ++point;
  if (point == first) return NumberForm::none;
  if (point == cell.size()) return NumberForm::unmarked;
  if (cell[point] != '.') return NumberForm::none;
  for (std::size_t at = point + 1; at < cell.size(); ++at) {
    if (!is_digit(cell[at])) return NumberForm::none;
  }
  const bool could_group = cell.size() - point == 4 && point - first <= 3 && cell[first] != '0';
  return could_group ? NumberForm::point_or_thousands : NumberForm::point;
}

// Digits that start with a needless zero, such as "007".
inline bool is_zero_padded(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '0' && plain_number_form(cell) == NumberForm::unmarked;
}

// What follows a number, such as "kg" in "12 kg"; else nothing.
std::string_view unit_of(std::string_view cell);

// In quotes and cut to a length that suits a message.
std::string quoted(std::string_view text);

}  // namespace winze::io
