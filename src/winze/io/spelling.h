#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// How people write numbers, truth values and names. Cells come here without their padding.
namespace winze::io {

// Without spaces, tabs, line ends, NULs and no-break spaces at either end.
std::string_view unpadded(std::string_view cell);

// In lower case, in any alphabet.
std::string folded(std::string_view text);

// Blank, NA, n/a, null, ?, -, a spreadsheet's error and the like: missing, unless the column is a category.
bool is_missing_word(std::string_view cell);

std::optional<bool> read_boolean(std::string_view cell);

// Digits alone, with any minus sign, that fit 64 bits.
std::optional<std::int64_t> read_integer(std::string_view cell);

// With `decimal` as its mark: also "1,234.5", "1 234,5", "$12", "(3.50)" and "12%", which is 0.12.
std::optional<double> read_number(std::string_view cell, char decimal);

// What a number says about the decimal mark. "1.234" and "1,234" are numbers with either.
enum class NumberForm { none, unmarked, point, comma, point_or_thousands, comma_or_thousands };
NumberForm number_form(std::string_view cell);

// Digits that start with a needless zero, such as "007".
bool is_zero_padded(std::string_view cell);

// What follows a number, such as "kg" in "12 kg"; else nothing.
std::string_view unit_of(std::string_view cell);

// In quotes and cut to a length that suits a message.
std::string quoted(std::string_view text);

}  // namespace winze::io
