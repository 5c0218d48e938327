#pragma once

#include <optional>
#include <string>

namespace winze {

inline constexpr double seconds_per_day = 86'400;

struct CalendarTime {
  int year;
  int month;        // 1 to 12
  int day;          // 1 to 31
  int weekday;      // 1 (Monday) to 7
  int day_of_year;  // 1 to 366
  int hour;
  int minute;
  double second;
};

// Of seconds since 1970 (UTC). Nothing for a missing value or one outside the years 1 to 9999.
std::optional<CalendarTime> calendar_time(double seconds);

// "2024-03-01", with the time of day unless that is midnight.
std::string iso_date(double seconds);

}  // namespace winze
