#pragma once

#include <cstdint>

namespace winze {

// The steps of a formula. A missing operand, and any result that is not finite, gives missing; only `fill` undoes that.
enum class Op : std::uint8_t {
  column,
  constant,
  lookup,
  add,
  subtract,
  multiply,
  divide,
  power,
  min,
  max,
  fill,  // the first operand or, where that is missing, the second
  negate,
  abs,
  sqrt,
  log,
  floor,
  // Parts of seconds since 1970, as `calendar_time` gives them.
  year,
  month,
  day,
  weekday,
  day_of_year,
  hour,
};

}  // namespace winze
