#pragma once

#include "winze/data/table.h"
#include "winze/io/batch.h"

namespace winze::io {

// How Parquet stores a column that was read as text.
enum class Storage { text, integer, number, boolean };

// An input column that is written out as it was.
struct CopiedColumn {
  std::size_t column;  // in the input
  std::string title;   // as written there
  std::string name;
  Storage storage = Storage::text;
  char decimal = '.';
};

// Writes blocks of rows to a file that appears only at `finish`.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  // The copied columns of `block`, then `computed`, which has the same rows and always the same names and types.
  // With no copied columns the block may be empty.
  virtual void write(const Block& block, const Table& computed) = 0;
  virtual void finish() = 0;
};

enum class Format { csv, tsv, parquet, feather };

// 0 for a format that is not text.
char separator_of(Format format);

// By the extension, before any ".gz". A path with none, such as "-", is CSV; any other is refused.
Format output_format(const std::string& path);

std::unique_ptr<TableWriter> open_writer(const std::string& path, std::vector<CopiedColumn> copied, Context& context);

void write_table(const Table& table, const std::string& path, Context& context);

// `text` such that a spreadsheet shows it and does not run it: "=A1" becomes "'=A1". Numbers stay as they are.
std::string spreadsheet_text(std::string text);

}  // namespace winze::io
