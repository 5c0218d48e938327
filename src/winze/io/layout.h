#pragma once

#include <span>

#include "winze/io/read_options.h"

namespace winze::io {

// The decimal marks that numeric columns have shown beyond doubt.
struct MarksSeen {
  bool points = false;
  bool commas = false;
};

// Where the table lies in a text file.
struct Layout {
  char separator = ',';
  std::size_t header_line = 1;
  std::size_t body_offset = 0;      // in bytes: where the line below the header starts
  std::vector<std::string> titles;  // the header's cells as written, but for empty columns at its end
  std::size_t usual_width = 0;      // of a row; its cells past the titles are empty
  std::size_t greatest_width = 0;
  MarksSeen marks = {};  // in the first rows, of columns that may never be read too
};

// From the top of a file. The header is the row that holds most of the `expected` names, else the first full one.
Layout find_layout(std::string_view top, const ReadOptions& options, std::span<const std::string> expected);

// `rows`, on the same lines, with every row of the usual width. A ragged row is an error that gives its line.
std::string evened_rows(std::string_view rows, const Layout& layout, std::uint64_t first_line);

// Refuses a row whose width does not fit the header.
[[noreturn]] void refuse_ragged(std::uint64_t line, std::size_t width, const Layout& layout);

// Where a last row of totals starts in `rows`, which end a file.
std::optional<std::size_t> find_totals(std::string_view rows, char separator);

// Such as "comma-separated".
std::string describe_separator(char separator);

}  // namespace winze::io
