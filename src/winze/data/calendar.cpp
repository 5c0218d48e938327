#include "winze/data/calendar.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "winze/base/text.h"

namespace winze {

std::optional<CalendarTime> calendar_time(double seconds) {
  using namespace std::chrono;
  constexpr sys_days first = year{1} / January / 1;
  constexpr sys_days last = year{9999} / December / 31;
  const double day_number = std::floor(std::floor(seconds) / seconds_per_day);
  if (!(day_number >= first.time_since_epoch().count() && day_number <= last.time_since_epoch().count())) return {};
  const sys_days today{days{static_cast<int>(day_number)}};
  const year_month_day date{today};
  const double into_day = seconds - day_number * seconds_per_day;
  const int minutes_into_day = static_cast<int>(std::floor(seconds) - day_number * seconds_per_day) / 60;
  return CalendarTime{static_cast<int>(date.year()),
                      static_cast<int>(static_cast<unsigned>(date.month())),
                      static_cast<int>(static_cast<unsigned>(date.day())),
                      static_cast<int>(weekday{today}.iso_encoding()),
                      static_cast<int>((today - sys_days{date.year() / January / 1}).count()) + 1,
                      minutes_into_day / 60,
                      minutes_into_day % 60,
                      into_day - 60.0 * minutes_into_day};
}

std::string iso_date(double seconds) {
  const auto time = calendar_time(seconds);
  if (!time) return number_text(seconds);
  std::string text = fmt::format("{:04}-{:02}-{:02}", time->year, time->month, time->day);
  if (std::fmod(seconds, seconds_per_day) == 0) return text;
  const int decimals = time->second == std::floor(time->second) ? 0 : 6;
  return text + fmt::format(" {:02}:{:02}:{:0{}.{}f}", time->hour, time->minute, time->second, decimals == 0 ? 2 : 9,
                            decimals);
}

}  // namespace winze
