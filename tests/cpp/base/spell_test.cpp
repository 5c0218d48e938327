#include "winze/base/spell.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>

#include "winze/base/random.h"

namespace winze {
namespace {

TEST(Spell, AgreesWithFmt) {
  const auto check = [](double number) {
    std::array<char, spelling_room> room{};
    ASSERT_EQ(std::string(room.data(), spell(room.data(), number)), fmt::format("{}", number));
  };
  for (const double odd : {0.0, -0.0, std::nan(""), HUGE_VAL}) check(odd);
  Random random{1, "numbers"};
  for (int exponent = -6; exponent <= 18; ++exponent) {
    const double power = std::pow(10.0, exponent);
    for (const double near : {power, std::nextafter(power, 0), std::nextafter(power, HUGE_VAL)}) check(near);
    for (int draw = 0; draw < 2'000; ++draw) {
      check(std::ldexp(static_cast<double>(random.bits() >> 11), -53) * power);
      check(-static_cast<double>(random.below(100'000)) / power);
      check(std::bit_cast<double>(random.bits()));
    }
  }
}

}  // namespace
}  // namespace winze
