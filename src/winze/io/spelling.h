#pragma once

#include <array>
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

// A cell like -12 or 3.5, as most are. Any other has the form `none`.
class PlainNumber {
 public:
  [[gnu::always_inline]] explicit PlainNumber(std::string_view cell) : cell_(cell) {
    const std::size_t first = cell.starts_with('-') ? 1 : 0;
    const std::size_t point = take_digits(first);
    if (point == first) return;
    if (point == cell.size()) {
      form_ = NumberForm::unmarked;
    } else if (cell[point] == '.' && take_digits(point + 1) == cell.size()) {
      decimals_ = cell.size() - point - 1;
      const bool could_group = decimals_ == 3 && point - first <= 3 && cell[first] != '0';
      form_ = could_group ? NumberForm::point_or_thousands : NumberForm::point;
    }
  }

  NumberForm form() const { return form_; }

  // `parse_whole` of any cell, but quicker where the digits and the power of ten are both exact as doubles.
  [[gnu::always_inline]] bool read(double& value) const {
    static constexpr std::array powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                       1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    if (form_ == NumberForm::none || cell_.size() > powers.size() || digits_ >> 53 != 0) {
      return parse_whole(cell_, value);
    }
    value = static_cast<double>(static_cast<std::int64_t>(digits_)) / powers[decimals_] *
            (1 - 2 * static_cast<int>(cell_[0] == '-'));
    return true;
  }

 private:
  [[gnu::always_inline]] std::size_t take_digits(std::size_t at) {
    const std::string_view cell = cell_;
    std::uint64_t digits = digits_;
    for (; at < cell.size() && is_digit(cell[at]); ++at) digits = 10 * digits + (cell[at] - '0');
    digits_ = digits;
    return at;
  }

  std::string_view cell_;
  NumberForm form_ = NumberForm::none;
  std::uint64_t digits_ = 0;
  std::size_t decimals_ = 0;
};

inline NumberForm plain_number_form(std::string_view cell) { return PlainNumber(cell).form(); }

// Digits that start with a needless zero, such as "007".
inline bool is_zero_padded(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '0' && plain_number_form(cell) == NumberForm::unmarked;
}

// What follows a number, such as "kg" in "12 kg"; else nothing.
std::string_view unit_of(std::string_view cell);

// In quotes and cut to a length that suits a message.
std::string quoted(std::string_view text);

}  // namespace winze::io
