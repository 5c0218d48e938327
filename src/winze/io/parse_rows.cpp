#include "winze/io/parse_rows.h"

#include <arrow/buffer.h>
#include <arrow/csv/chunker.h>

#include <cstring>

#include "winze/base/limits.h"
#include "winze/base/text.h"
#include "winze/io/arrow_status.h"
#include "winze/io/records.h"
#include "winze/io/spelling.h"
#include "winze/io/split_rows.h"

namespace winze::io {
namespace {

// A table of one column writes a missing value as "".
Rows filled_rows(const SplitRows& split, std::size_t width) {
  std::string room;
  Rows rows = all_rows(split.rows());
  std::erase_if(rows, [&](Row row) {
    for (std::size_t column = 0; column < width; ++column) {
      if (!unpadded(split.cell(row, column, room)).empty()) return false;
    }
    return width > 1 || !split.written(row, 0).starts_with('"');
  });
  return rows;
}

// From the row's first cell to the last one that has a title.
std::string_view titled_part(const SplitRows& split, Row row, const Layout& layout) {
  return {split.text.data() + split.starts[row], split.written(row, layout.titles.size() - 1).end()};
}

void check_cells(const SplitRows& split, const Layout& layout) {
  std::string room;
  for (Row row = 0; row < split.rows(); ++row) {
    for (std::size_t column = layout.titles.size(); column < layout.usual_width; ++column) {
      if (!is_filler(split.cell(row, column, room))) refuse_ragged(split.lines[row], layout.usual_width, layout);
    }
    if (titled_part(split, row, layout).size() <= limits::field_bytes) continue;
    for (std::size_t column = 0; column < layout.titles.size(); ++column) {
      const std::size_t size = split.cell(row, column, room).size();
      if (size <= limits::field_bytes) continue;
      fail("a cell on line {} has {} bytes; the limit is {}", split.lines[row], with_commas(size),
           with_commas(limits::field_bytes));
    }
  }
}

Texts column_texts(const SplitRows& split, const Rows& rows, std::size_t column) {
  // Copying a fixed count takes one instruction, and the next cell overwrites what was too much.
  constexpr std::size_t short_cell = 16;
  std::size_t most_bytes = 0;
  for (const Row row : rows) most_bytes += split.written(row, column).size();
  std::string bytes(most_bytes + short_cell, '\0');
  std::vector<std::uint32_t> ends(rows.size());
  std::string room;
  char* const first = bytes.data();
  char* out = first;
  std::uint32_t* end = ends.data();
  for (const Row row : rows) {
    const std::string_view cell = split.cell(row, column, room);
    split.prefetch_right_of(row, column);
    if (cell.size() <= short_cell && cell.data() != room.data() &&
        split.text.end() - cell.begin() >= std::ptrdiff_t{short_cell}) {
      std::memcpy(out, cell.data(), short_cell);
    } else {
      std::memcpy(out, cell.data(), cell.size());
    }
    out += cell.size();
    *end++ = out - first;
  }
  bytes.resize(out - first);
  return {std::move(bytes), std::move(ends)};
}

}  // namespace

std::size_t whole_rows_length(std::string_view text, char separator) {
  if (text.find('"') == std::string_view::npos) return text.find_last_of("\r\n") + 1;
  auto options = arrow::csv::ParseOptions::Defaults();
  options.delimiter = separator;
  options.newlines_in_values = true;
  options.ignore_empty_lines = false;
  std::shared_ptr<arrow::Buffer> whole;
  std::shared_ptr<arrow::Buffer> rest;
  check(arrow::csv::MakeChunker(options)->Process(std::make_shared<arrow::Buffer>(text), &whole, &rest));
  return whole->size();
}

ParsedRows parse_rows(std::string_view text, const Layout& layout, const Selection& selection,
                      std::uint64_t first_line) {
  std::string evened;
  auto split = split_rows(text, layout.separator, layout.usual_width, first_line);
  if (!split) {
    evened = evened_rows(text, layout, first_line);
    split = split_rows(evened, layout.separator, layout.usual_width, first_line);
  }
  if (!split) fail("the quotes from line {} on do not pair up", first_line);
  check_cells(*split, layout);

  const Rows rows = filled_rows(*split, layout.titles.size());
  Batch batch{{}, std::vector<Cells>(layout.titles.size())};
  batch.places.reserve(rows.size());
  for (const Row row : rows) batch.places.push_back(split->lines[row]);
  const auto keep = [&](std::span<const std::size_t> columns) {
    for (const std::size_t column : columns) {
      Texts& texts = batch.columns[column].texts;
      if (texts.size() == 0) texts = column_texts(*split, rows, column);
    }
  };
  keep(selection.read);
  if (selection.line_separator == layout.separator && !split->has_stray_quotes) {
    batch.lines.reserve(rows.size(), split->text.size());
    for (const Row row : rows) batch.lines.push_back(titled_part(*split, row, layout));
  } else {
    keep(selection.copied);
  }
  return {std::move(batch), split->blank_lines + split->rows() - rows.size()};
}

}  // namespace winze::io
