#pragma once

#include "winze/io/batch.h"
#include "winze/io/input.h"
#include "winze/io/layout.h"

namespace winze::io {

// Columns of a file, by index.
struct Selection {
  std::vector<std::size_t> read;
  std::vector<std::size_t> copied;
  char line_separator = 0;  // set if every column is copied, in order, to text with this separator
};

// The rows of a table in any format, from first to last. Its messages leave the file's name to the caller.
class Source {
 public:
  virtual ~Source() = default;

  // The header as written.
  virtual const std::vector<std::string>& titles() const = 0;
  // Whether the file leaves the column's type to be found from its text.
  virtual bool is_untyped(std::size_t column) const = 0;
  // Of a text file; else null.
  virtual const Layout* layout() const = 0;
  // The selection must be the same each time. The first block has a batch, even with no rows; nothing marks the end.
  virtual std::optional<Block> next(const Selection& selection) = 0;
  virtual double share_done() const = 0;
  // How the rows so far were read, in phrases.
  virtual std::vector<std::string> description() const = 0;
};

std::unique_ptr<Source> open_text(Input& input, const ReadOptions& options, std::span<const std::string> expected,
                                  Context& context);

// Parquet, a folder of it, or Feather.
bool is_columnar(const Input& input);
std::unique_ptr<Source> open_columnar(Input& input, Context& context);

}  // namespace winze::io
