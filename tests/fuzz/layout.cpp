// The first byte picks the options and the rest is a text file. A layout that is found must fit that file.
#include "winze/io/layout.h"

#include <array>

#include "properties.h"
#include "winze/io/records.h"
#include "winze/io/spelling.h"
#include "winze/io/split_rows.h"

namespace {

using namespace winze;
using namespace winze::fuzz;

void read_cell(std::string_view padded) {
  const std::string_view cell = io::unpadded(padded);
  const bool is_number = io::read_number(cell, '.') || io::read_number(cell, ',');
  promise(!io::read_integer(cell) || is_number, "an integer is a number");
  io::number_form(cell);
  io::read_boolean(cell);
  io::is_missing_word(cell);
  io::is_zero_padded(cell);
  io::unit_of(cell);
  io::quoted(cell);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size == 0) return 0;
  const std::string_view file = as_text(bytes + 1, size - 1);
  io::ReadOptions options;
  options.separator = std::array{"", "", ";", "space"}[bytes[0] % 4];
  if (const int line = bytes[0] / 4 % 4; line > 0) options.header_row = line;
  const std::array<std::string, 2> expected{"y", "Цена"};

  io::Layout layout;
  if (!accepts([&] { layout = io::find_layout(file, options, expected); })) return 0;
  promise(layout.body_offset <= file.size(), "the body is in the file");
  promise(!layout.titles.empty() && layout.titles.size() <= layout.usual_width, "rows have room for every title");
  const std::string_view body = file.substr(layout.body_offset);
  promise(io::find_totals(body, layout.separator).value_or(0) <= body.size(), "the totals are in the file");
  io::split_rows(body, layout.separator, layout.usual_width, 1);

  std::string even;
  if (!accepts([&] { even = io::evened_rows(body, layout, layout.header_line + 1); })) return 0;
  promise(even.empty() || io::split_rows(even, layout.separator, layout.usual_width, 1), "evened rows can be split");
  for (std::string_view rest = even; !rest.empty();) {
    const bool is_blank = rest.front() == '\n';
    const io::Record record = io::take_record(rest, layout.separator);
    promise(is_blank || record.width == layout.usual_width, "evened rows have the usual width");
    for (const std::string& cell : record.cells) read_cell(cell);
  }
  return 0;
}
