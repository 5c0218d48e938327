#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Rows of any width, one at a time: for the top of a file, and for rows that `split_rows` refuses.
namespace winze::io {

struct Record {
  std::vector<std::string> cells;  // at most one more than the limit on columns
  std::size_t width = 0;
};

// Removes the first record from `text`. Spaces before an opening quote are padding.
Record take_record(std::string_view& text, char separator);

// Of any kind: LF, CRLF or CR.
std::size_t count_line_ends(std::string_view text);

// Blank, or only stray separators such as ",,,".
bool is_filler(std::string_view cell);

// Appends `cell`, in quotes where it needs them.
void append_cell(std::string& out, std::string_view cell, char separator);

}  // namespace winze::io
