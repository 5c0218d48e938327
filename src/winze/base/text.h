#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace winze {

std::string_view trimmed(std::string_view text);

// Only ASCII letters change, whatever the locale.
std::string in_lower_case(std::string text);

// The start of `text`, in at most `bytes` and without part of a UTF-8 character.
std::string_view cut_to(std::string_view text, std::size_t bytes);

// Between two of `quote`, which is doubled wherever it stands inside.
std::string enclosed(std::string_view text, char quote);

std::string join(std::span<const std::string> parts, std::string_view separator);

// The whole of `text`, padding aside, as a number with a decimal point.
std::optional<double> parse_number(std::string_view text);

// The shortest text that reads back as the same double; whole numbers have no point.
std::string number_text(double value);

// 8412 as "8,412".
std::string with_commas(std::uint64_t count);

// "1 row", "8,412 rows".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace winze
