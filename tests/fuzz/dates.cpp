// A date that is read must read the same once it is written in ISO form.
#include "winze/io/dates.h"

#include <cmath>

#include "properties.h"
#include "winze/data/calendar.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace winze;
  using namespace winze::fuzz;
  for (const bool short_year_first : {false, true}) {
    const auto readings = io::read_date(as_text(bytes, size), short_year_first);
    if (!readings) continue;
    bool has_reading = false;
    for (const double seconds : readings->seconds) {
      if (std::isnan(seconds)) continue;
      has_reading = true;
      promise(std::abs(seconds) < 8'100 * 366 * seconds_per_day, "a year has four digits");
      if (!calendar_time(seconds)) continue;  // the year 0, or an offset past the end of 9999
      const auto again = io::read_date(iso_date(seconds));
      promise(again && std::abs(again->seconds[2] - seconds) < 1e-4, "its ISO form is the same date");
    }
    promise(has_reading, "a date has a reading");
  }
  return 0;
}
