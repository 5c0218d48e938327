#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace winze::io {

// Where the cells of some rows lie in their text. Blank lines are only counted.
struct SplitRows {
  std::string_view text;
  std::size_t width = 0;
  std::vector<std::uint32_t> starts;  // of each row
  std::vector<std::uint32_t> ends;    // of each cell, row after row
  std::vector<std::uint64_t> lines;   // on which each row starts
  std::size_t blank_lines = 0;
  bool has_inner_quotes = false;  // in a quoted cell, where they are doubled
  bool has_stray_quotes = false;  // in a cell that is not quoted, as in 5" pipe

  std::size_t rows() const { return starts.size(); }

  // As written, with any quotes.
  std::string_view written(std::size_t row, std::size_t column) const {
    const std::uint32_t* end = &ends[row * width + column];
    const std::size_t begin = column == 0 ? starts[row] : end[-1] + 1;
    return {text.data() + begin, *end - begin};
  }

  // A wide table has more rows in a piece than the processor can follow by itself.
  void prefetch_right_of(std::size_t row, std::size_t column) const {
    constexpr std::size_t ahead = 32;
    if (column + 2 * ahead >= width) return;
    const std::uint32_t* later = &ends[row * width + column + ahead];
    __builtin_prefetch(later + ahead);
    __builtin_prefetch(text.data() + *later);
  }

  // Its content, which lies in the text or else in `room`.
  std::string_view cell(std::size_t row, std::size_t column, std::string& room) const {
    const std::string_view all = written(row, column);
    if (!all.starts_with('"')) return all;
    const std::string_view inside(all.data() + 1, all.size() - 2);
    return has_inner_quotes ? with_single_quotes(inside, room) : inside;
  }

 private:
  static std::string_view with_single_quotes(std::string_view inside, std::string& room);
};

// `text` is whole rows. Nothing if one has another width, or if a quoted cell has more before or after its quotes:
// `evened_rows` mends or refuses those.
std::optional<SplitRows> split_rows(std::string_view text, char separator, std::size_t width, std::uint64_t first_line);

}  // namespace winze::io
