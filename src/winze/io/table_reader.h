#pragma once

#include <unordered_map>

#include "winze/data/table.h"
#include "winze/io/column_reader.h"
#include "winze/io/name_index.h"
#include "winze/io/sampler.h"
#include "winze/io/source.h"

namespace winze::io {

// One pass over a table in any format. Every refusal names the file.
class TableReader {
 public:
  // The names `expected` tell the header from other rows at the top of a text file.
  TableReader(Input& input, ReadOptions options, std::span<const std::string> expected, Context& context);

  const std::vector<std::string>& titles() const { return source_->titles(); }
  // The titles without padding; an empty one becomes "column_3".
  const std::vector<std::string>& names() const { return index_.names(); }
  bool is_text() const { return source_->layout() != nullptr; }
  bool is_untyped(std::size_t column) const { return source_->is_untyped(column); }
  const Conventions& conventions() const { return conventions_; }

  // By the rules of NameIndex.
  std::optional<std::size_t> find(const std::string& name) const;
  std::size_t index_of(const std::string& name) const;
  std::vector<std::size_t> indices_of(const std::vector<std::string>& items) const;

  // A column under its own name, with the type that the options give it or else its cells.
  ColumnRequest request(std::size_t column) const;
  // Columns under the schema's names and types. The requests point into `schema`.
  std::vector<ColumnRequest> requests(const Schema& schema) const;

  Table read_all(std::vector<ColumnRequest> requests, const std::optional<Sampling>& sampling = {});

  // In bounded memory; the requests should give types. `use` also gets the cells of the `copied` columns, and is
  // called at least once, on any thread, while the next block is read. For `line_separator`, see Selection.
  void for_each_block(std::vector<ColumnRequest> requests, const std::vector<std::size_t>& copied, char line_separator,
                      FunctionRef<void(const Table&, const Block&)> use);

  // Only looks at the cells of `columns`, which `use` also gets. Gives the readers that have seen them all.
  const std::vector<ColumnReader>& survey(const std::vector<std::size_t>& columns, FunctionRef<void(const Block&)> use);

  // In the file so far, whether a sample kept them or not.
  std::uint64_t rows_read() const { return rows_; }
  // One line on how the file was read, once it has been.
  std::string description() const;

 private:
  Selection start(std::vector<ColumnRequest> requests);
  std::optional<Block> next(const Selection& selection);
  void stream(const Selection& selection, FunctionRef<void(Block&)> use);
  void survey_block(const Block& block, bool will_read);
  Table read_block(Block& block, bool release_cells);

  std::string file_name_;
  ReadOptions options_;
  Context& context_;
  std::unique_ptr<Source> source_;
  Conventions conventions_;
  NameIndex index_;
  std::unordered_map<std::size_t, ColumnType> given_types_;
  std::vector<ColumnReader> readers_;
  std::array<std::size_t, 4> columns_of_type_{};
  std::uint64_t rows_ = 0;
  std::string sample_;
};

// `options`, also taking as missing what training did.
ReadOptions with_stored_codes(ReadOptions options, const Schema& schema);

// A whole file, with inferred types.
Table read_table(const std::string& path, const ReadOptions& options, Context& context);

}  // namespace winze::io
