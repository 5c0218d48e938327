#include "winze/io/parse_rows.h"

#include <arrow/buffer.h>
#include <arrow/csv/chunker.h>
#include <arrow/csv/parser.h>

#include <numeric>

#include "winze/base/limits.h"
#include "winze/base/text.h"
#include "winze/io/arrow_status.h"
#include "winze/io/records.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

using Parser = arrow::csv::BlockParser;

arrow::csv::ParseOptions parse_options(char separator) {
  auto options = arrow::csv::ParseOptions::Defaults();
  options.delimiter = separator;
  options.newlines_in_values = true;
  options.ignore_empty_lines = false;  // so that rows and lines can be matched
  return options;
}

// Nothing where a row has another width.
std::unique_ptr<Parser> parse_even_rows(std::string_view text, const Layout& layout, std::size_t lines) {
  auto parser = std::make_unique<Parser>(parse_options(layout.separator), static_cast<std::int32_t>(layout.usual_width),
                                         -1, static_cast<std::int32_t>(lines + 1));
  std::uint32_t parsed = 0;
  const arrow::Status status = parser->ParseFinal(text, &parsed);
  if (status.IsInvalid()) return nullptr;
  check(status);
  return parser;
}

// Calls visit(row, cell, is_quoted).
template <class Visit>
void visit_column(const Parser& parser, std::size_t column, const Visit& visit) {
  std::size_t row = 0;
  check(parser.VisitColumn(static_cast<std::int32_t>(column),
                           [&](const std::uint8_t* bytes, std::uint32_t size, bool is_quoted, auto... /*more*/) {
                             visit(row++, std::string_view(reinterpret_cast<const char*>(bytes), size), is_quoted);
                             return arrow::Status::OK();
                           }));
}

std::vector<std::uint64_t> lines_of_rows(const Parser& parser, std::uint64_t first_line, std::size_t lines) {
  std::vector<std::uint64_t> places(parser.num_rows(), 1);
  for (int column = 0; lines != places.size() && column < parser.num_cols(); ++column) {
    visit_column(parser, column, [&](std::size_t row, std::string_view cell, bool is_quoted) {
      if (is_quoted) places[row] += count_line_ends(cell);
    });
  }
  std::exclusive_scan(places.begin(), places.end(), places.begin(), first_line);
  return places;
}

// A table of one column writes a missing value as "".
Rows filled_rows(const Parser& parser, std::size_t width) {
  std::vector<char> is_filled(parser.num_rows());
  std::size_t filled = 0;
  for (std::size_t column = 0; column < width && filled < is_filled.size(); ++column) {
    visit_column(parser, column, [&](std::size_t row, std::string_view cell, bool is_quoted) {
      if (is_filled[row] != 0 || (unpadded(cell).empty() && !(is_quoted && width == 1))) return;
      is_filled[row] = 1;
      ++filled;
    });
  }
  Rows rows = all_rows(is_filled.size());
  std::erase_if(rows, [&](Row row) { return is_filled[row] == 0; });
  return rows;
}

void check_cells(const Parser& parser, const Layout& layout, const std::vector<std::uint64_t>& places) {
  for (std::size_t column = layout.titles.size(); column < layout.usual_width; ++column) {
    visit_column(parser, column, [&](std::size_t row, std::string_view cell, bool /*is_quoted*/) {
      if (!is_filler(cell)) refuse_ragged(places[row], layout.usual_width, layout);
    });
  }
  for (std::size_t column = 0; parser.num_bytes() > limits::field_bytes && column < layout.titles.size(); ++column) {
    visit_column(parser, column, [&](std::size_t row, std::string_view cell, bool /*is_quoted*/) {
      if (cell.size() <= limits::field_bytes) return;
      fail("a cell on line {} has {} bytes; the limit is {}", places[row], with_commas(cell.size()),
           with_commas(limits::field_bytes));
    });
  }
}

}  // namespace

std::size_t whole_rows_length(std::string_view text, char separator) {
  if (text.find('"') == std::string_view::npos) return text.find_last_of("\r\n") + 1;
  std::shared_ptr<arrow::Buffer> whole;
  std::shared_ptr<arrow::Buffer> rest;
  check(
      arrow::csv::MakeChunker(parse_options(separator))->Process(std::make_shared<arrow::Buffer>(text), &whole, &rest));
  return whole->size();
}

ParsedRows parse_rows(std::string_view text, const Layout& layout, std::span<const std::size_t> columns,
                      std::uint64_t first_line, std::size_t lines) {
  auto parser = has_padded_quote(text, layout.separator) ? nullptr : parse_even_rows(text, layout, lines);
  if (!parser) parser = parse_even_rows(evened_rows(text, layout, first_line), layout, lines);
  if (!parser) fail("the quotes from line {} on do not pair up", first_line);

  Batch batch{lines_of_rows(*parser, first_line, lines), std::vector<Cells>(layout.titles.size())};
  check_cells(*parser, layout, batch.places);
  for (const std::size_t column : columns) {
    Texts& texts = batch.columns[column].texts;
    std::size_t bytes = 0;
    visit_column(*parser, column, [&](std::size_t, std::string_view cell, bool) { bytes += cell.size(); });
    texts.reserve(batch.rows(), bytes);
    visit_column(*parser, column, [&](std::size_t, std::string_view cell, bool) { texts.push_back(cell); });
  }
  const Rows filled = filled_rows(*parser, layout.titles.size());
  const std::size_t empty_rows = batch.rows() - filled.size();
  return {empty_rows == 0 ? std::move(batch) : batch.take(filled), empty_rows};
}

}  // namespace winze::io
