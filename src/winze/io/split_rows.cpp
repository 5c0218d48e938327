#include "winze/io/split_rows.h"

#include "winze/kernels/marks.h"

namespace winze::io {
namespace {

// Moves `mark` from an opening quote to the closing one; false if that does not end the cell.
bool skip_quoted(SplitRows& split, const std::uint32_t*& mark, const std::uint32_t* last, std::uint64_t& line) {
  const char* text = split.text.data();
  while (++mark < last) {
    const char* at = text + *mark;
    if (*at != '"') {
      if (*at == '\n' || (*at == '\r' && at[1] != '\n')) ++line;
    } else if (at[1] == '"') {
      split.has_inner_quotes = true;
      ++mark;
    } else {
      return mark[1] == *mark + 1;
    }
  }
  return false;
}

}  // namespace

std::string_view SplitRows::with_single_quotes(std::string_view inside, std::string& room) {
  if (inside.find('"') == std::string_view::npos) return inside;
  room.clear();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) room += inside[at];
  return room;
}

std::optional<SplitRows> split_rows(std::string_view text, char separator, std::size_t width,
                                    std::uint64_t first_line) {
  if (!text.ends_with('\n') && !text.ends_with('\r')) return std::nullopt;
  SplitRows split{text, width, {}, find_marks(text, {separator, '\n', '\r', '"'})};
  // The marks that end cells are gathered at the front of the same list.
  std::uint32_t* next_end = split.ends.data();
  const std::uint32_t* row_ends = next_end;
  const std::uint32_t* last = &split.ends.back();
  std::uint32_t start = 0;
  std::size_t stray_start = text.size();  // of the last cell with a stray quote
  std::uint64_t line = first_line;
  std::uint64_t row_line = line;
  for (const std::uint32_t* mark = next_end; mark <= last; ++mark) {
    const std::uint32_t at = *mark;
    if (text[at] == separator) {
      *next_end++ = at;
    } else if (text[at] == '"') {
      const std::uint32_t cell_start = next_end == row_ends ? start : next_end[-1] + 1;
      if (at == cell_start) {
        if (!skip_quoted(split, mark, last, line)) return std::nullopt;
      } else if (cell_start != stray_start) {
        if (text.find_first_not_of(' ', cell_start) == at) return std::nullopt;
        stray_start = cell_start;
        split.has_stray_quotes = true;
      }
    } else {
      if (at == start) {
        ++split.blank_lines;
      } else {
        *next_end++ = at;
        if (next_end != row_ends + width) return std::nullopt;
        split.starts.push_back(start);
        split.lines.push_back(row_line);
      }
      const bool is_crlf = text[at] == '\r' && mark < last && text[at + 1] == '\n';
      if (is_crlf) ++mark;
      start = at + (is_crlf ? 2 : 1);
      row_ends = next_end;
      row_line = ++line;
    }
  }
  split.ends.resize(split.rows() * width);
  return split;
}

}  // namespace winze::io
