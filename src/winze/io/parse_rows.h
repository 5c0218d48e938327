#pragma once

#include "winze/io/batch.h"
#include "winze/io/layout.h"

// Delimited text through Arrow's parser.
namespace winze::io {

// The length of the whole rows that `text` starts with.
std::size_t whole_rows_length(std::string_view text, char separator);

struct ParsedRows {
  Batch batch;
  std::size_t empty_rows = 0;  // left out
};

// `text` is whole rows on `lines` lines. Only `columns` are kept.
ParsedRows parse_rows(std::string_view text, const Layout& layout, std::span<const std::size_t> columns,
                      std::uint64_t first_line, std::size_t lines);

}  // namespace winze::io
