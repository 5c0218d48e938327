#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace winze::io {

inline constexpr std::array<std::string_view, 3> date_orders{"dmy", "mdy", "ymd"};

// A date in seconds since 1970 (UTC) under each of `date_orders`; NaN where that order cannot be meant.
struct DateReadings {
  std::array<double, 3> seconds;
  bool is_dotted = false;  // as in 01.02.2024, which people write day first
};

// Reads 2024-01-31, 2024/1/31, 31.01.2024, 1/31/24, 31 Jan 2024, Jan 31st, 2024 and the like, with any weekday, time
// of day, AM or PM and offset from UTC. Years 69 to 99 are in the 1900s. Nothing if it is a date in no order.
// Year first with two digits is offered only between dashes, unless `short_year_first` asks for it.
std::optional<DateReadings> read_date(std::string_view cell, bool short_year_first = false);

}  // namespace winze::io
