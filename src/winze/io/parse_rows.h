#pragma once

#include "winze/io/batch.h"
#include "winze/io/source.h"

namespace winze::io {

// The length of the whole rows that `text` starts with.
std::size_t whole_rows_length(std::string_view text, char separator);

struct ParsedRows {
  Batch batch;
  std::size_t empty_rows = 0;  // left out
};

// `text` is whole rows. Only the selected columns are kept.
ParsedRows parse_rows(std::string_view text, const Layout& layout, const Selection& selection,
                      std::uint64_t first_line);

}  // namespace winze::io
