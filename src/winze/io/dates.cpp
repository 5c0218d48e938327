#include "winze/io/dates.h"

#include <algorithm>
#include <chrono>
#include <span>

#include "winze/base/text.h"
#include "winze/data/calendar.h"
#include "winze/data/column.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array month_names{"january"sv, "february"sv, "march"sv,     "april"sv,   "may"sv,      "june"sv,
                                 "july"sv,    "august"sv,   "september"sv, "october"sv, "november"sv, "december"sv};
constexpr std::array day_names{"monday"sv, "tuesday"sv,  "wednesday"sv, "thursday"sv,
                               "friday"sv, "saturday"sv, "sunday"sv};
constexpr std::array ordinals{"st"sv, "nd"sv, "rd"sv, "th"sv};

struct Field {
  int value = 0;
  int digits = 0;
  bool is_month_name = false;
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }

  // The next character if it is one of `any`, else 0.
  char take(std::string_view any) {
    if (at_end() || any.find(rest_[0]) == std::string_view::npos) return 0;
    const char taken = rest_[0];
    rest_.remove_prefix(1);
    return taken;
  }

  void skip(std::string_view any) {
    while (take(any) != 0) {
    }
  }

  Field number(int most_digits) {
    Field field;
    for (; field.digits < most_digits && !at_end() && rest_[0] >= '0' && rest_[0] <= '9'; ++field.digits) {
      field.value = field.value * 10 + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    return field;
  }

  // Takes the next word if it is one of `names`, or its first three letters or more. Gives its place from 1, or 0.
  int word(std::span<const std::string_view> names) {
    const auto is_letter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
    const std::size_t length = std::find_if_not(rest_.begin(), rest_.end(), is_letter) - rest_.begin();
    if (length == 0) return 0;
    const std::string lower = folded(rest_.substr(0, length));
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == lower || (length >= 3 && names[i].starts_with(lower))) {
        rest_.remove_prefix(length);
        return static_cast<int>(i) + 1;
      }
    }
    return 0;
  }

 private:
  std::string_view rest_;
};

Field read_field(Scanner& text) {
  if (const int month = text.word(month_names)) return {month, 2, true};
  const Field field = text.number(4);
  if (field.digits > 0) text.word(ordinals);
  return field;
}

double read_fraction(Scanner& text) {
  const Field nanoseconds = text.number(9);
  text.skip("0123456789");
  return nanoseconds.value / std::pow(10.0, nanoseconds.digits);
}

// In seconds east of UTC; NaN if malformed.
double read_offset(Scanner& text) {
  text.word(std::array{"z"sv, "utc"sv, "gmt"sv});
  const char sign = text.take("+-");
  if (sign == 0) return 0;
  const Field hours = text.number(2);
  text.take(":");
  const Field minutes = text.number(2);
  if (hours.digits == 0 || hours.value > 14 || minutes.value > 59) return missing;
  return (sign == '-' ? -60.0 : 60.0) * (hours.value * 60 + minutes.value);
}

// All that follows the date, in seconds past its midnight in UTC; NaN if malformed.
double read_time(Scanner& text) {
  if (text.at_end()) return 0;
  if (text.take("T ,") == 0) return missing;
  text.skip(" ");
  Field hour = text.number(2);
  if (hour.digits == 0 || text.take(":.") == 0) return missing;
  const Field minute = text.number(2);
  double second = 0;
  if (text.take(":.") != 0) {
    const Field whole = text.number(2);
    second = whole.digits == 2 ? whole.value : missing;
    if (text.take(".,") != 0) second += read_fraction(text);
  }
  text.skip(" ");
  if (const int half = text.word(std::array{"am"sv, "pm"sv})) {
    if (hour.value > 12) return missing;
    hour.value = hour.value % 12 + (half == 2 ? 12 : 0);
    text.skip(" ");
  }
  const double offset = read_offset(text);
  if (!text.at_end() || minute.digits != 2 || hour.value > 24 || minute.value > 59 || second >= 61) return missing;
  return hour.value * 3600 + minute.value * 60 + second - offset;
}

double midnight(Field year, Field month, Field day) {
  if (year.is_month_name || day.is_month_name || year.digits % 2 != 0 || month.digits > 2 || day.digits > 2) {
    return missing;
  }
  const int century = year.digits == 4 ? 0 : year.value >= 69 ? 1900 : 2000;
  const std::chrono::year_month_day date{std::chrono::year{century + year.value},
                                         std::chrono::month{static_cast<unsigned>(month.value)},
                                         std::chrono::day{static_cast<unsigned>(day.value)}};
  return date.ok() ? std::chrono::sys_days{date}.time_since_epoch().count() * seconds_per_day : missing;
}

}  // namespace

std::optional<DateReadings> read_date(std::string_view cell, bool short_year_first) {
  if (cell.size() < 6 || cell.size() > 64 || cell.find_first_of("0123456789") == std::string_view::npos) return {};
  Scanner text(cell);
  if (text.word(day_names) != 0) text.skip(",. ");
  std::array<Field, 3> fields;
  std::array<char, 2> marks{};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (i > 0) {
      marks[i - 1] = text.take("-/., ");
      text.skip(", ");
    }
    fields[i] = read_field(text);
    if (fields[i].digits == 0) return {};
  }
  const auto [a, b, c] = fields;
  const bool names_month = a.is_month_name || b.is_month_name;
  const char mark = marks[0];
  if (!names_month && (mark != marks[1] || (mark != '-' && mark != '/' && mark != '.'))) return {};
  if (!names_month && mark == '.' && a.digits + b.digits + c.digits < 6) return {};  // a version, such as 1.2.10

  const double time = read_time(text);
  DateReadings date{{midnight(c, b, a) + time, midnight(c, a, b) + time, missing}, mark == '.'};
  if (a.digits == 4 || short_year_first || (mark == '-' && !names_month)) date.seconds[2] = midnight(a, b, c) + time;
  const auto* found = std::find_if(date.seconds.begin(), date.seconds.end(), [](double s) { return !std::isnan(s); });
  if (found == date.seconds.end()) return {};
  if (a.digits == 4 || (names_month && !short_year_first)) date.seconds.fill(double{*found});
  return date;
}

}  // namespace winze::io
