#include "winze/io/census.h"

#include <algorithm>

#include "winze/base/text.h"

namespace winze::io {

MissingCodes::MissingCodes(std::vector<std::string> texts) : texts_(std::move(texts)) {
  for (const std::string& text : texts_) {
    if (const auto number = parse_number(text)) numbers_.push_back(*number);
  }
}

bool MissingCodes::has(std::string_view cell) const {
  return std::find(texts_.begin(), texts_.end(), cell) != texts_.end();
}

bool MissingCodes::has(double value) const {
  return std::find(numbers_.begin(), numbers_.end(), value) != numbers_.end();
}

void Census::add(std::string_view cell, std::uint64_t place, std::size_t times, bool short_year_first) {
  if (const NumberForm form = number_form(cell); form != NumberForm::none) return add_number(cell, place, times, form);
  cells += times;
  forms[static_cast<std::size_t>(NumberForm::none)].add(cell, place, times);
  if (read_boolean(cell)) booleans += times;
  const auto date = read_date(cell, short_year_first);
  if (!date) {
    not_date.add(cell, place, times);
    return;
  }
  dates += times;
  double earlier = missing;
  for (std::size_t order = 0; order < date_orders.size(); ++order) {
    const double seconds = date->seconds[order];
    if (std::isnan(seconds)) {
      against_order[order].add(cell, place, times);
      continue;
    }
    if (!std::isnan(earlier) && earlier != seconds) {
      ambiguous_date.add(cell, place, times);
      dates_are_dotted = dates_are_dotted && date->is_dotted;
    }
    earlier = seconds;
  }
}

}  // namespace winze::io
