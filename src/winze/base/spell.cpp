#include "winze/base/spell.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace winze {
namespace {

constexpr std::uint64_t eight_digits = 100'000'000;

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 24> powers{1};  // the last ones wrap round, and only ever multiply 0
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

// The last `count` of eight digits. They are parted within one word: in fours, then in twos, then singly.
char* put_group(char* out, std::uint64_t value, int count) {
  const std::uint64_t fours = value / 10'000 | value % 10'000 << 32;
  const std::uint64_t hundreds = fours * 10'486 >> 20 & 0x7f'0000'007f;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = twos * 103 >> 10 & 0x000f'000f'000f'000f;
  std::uint64_t text = (tens | (twos - 10 * tens) << 8 | 0x3030'3030'3030'3030) >> 8 * (8 - count);
  if constexpr (std::endian::native == std::endian::big) text = __builtin_bswap64(text);
  std::memcpy(out, &text, sizeof text);
  return out + count;
}

// Exactly `count` digits, with zeros in front.
char* put_digits(char* out, std::uint64_t value, int count) {
  if (count <= 8) return put_group(out, value, count);
  const std::uint64_t high = value / eight_digits;
  if (count > 16) out = put_group(out, high / eight_digits, count - 16);
  out = put_group(out, high % eight_digits, std::min(count - 8, 8));
  return put_group(out, value % eight_digits, 8);
}

}  // namespace

// fmt finds the digits. Laying them out, with its widths and locales, takes it twice as long as that.
char* spell(char* out, double number) {
  const double size = std::abs(number);
  if (!(size >= 1e-4 && size < 1e15)) return fmt::format_to(out, FMT_COMPILE("{}"), number);
  *out = '-';
  out += number < 0 ? 1 : 0;
  const auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(size));
  out = put_digits(out, whole, fmt::detail::count_digits(whole));
  if (static_cast<double>(static_cast<std::int64_t>(whole)) == size) return out;
  const auto decimal = fmt::detail::dragonbox::to_decimal(size);
  *out++ = '.';
  return put_digits(out, decimal.significand - whole * powers_of_ten[-decimal.exponent], -decimal.exponent);
}

}  // namespace winze
