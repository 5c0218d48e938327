#pragma once

#include "winze/io/census.h"
#include "winze/io/layout.h"

namespace winze::io {

// What all columns of a file share.
struct Conventions {
  Conventions(const ReadOptions& options, const Layout* layout);

  char separator;  // 0 where the file is not text
  char decimal;    // as given, or 0
  std::string date_order;
  MissingCodes missing_codes;
  MarksSeen marks;
};

struct ColumnRequest {
  std::size_t column = 0;  // in the file
  std::string name;
  std::optional<ColumnType> type = {};  // inferred when absent
  const ColumnSpec* stored = nullptr;   // as it was in training
};

// Turns the cells of one column into values, block after block, or refuses them: it never guesses between two
// readings, and never changes its reading on the way.
class ColumnReader {
 public:
  explicit ColumnReader(ColumnRequest request) : request_(std::move(request)) {}

  const ColumnRequest& request() const { return request_; }

  // For each block, first `survey` every column, then `share_decimal`, then `read`.
  void survey(const Block& block, const Conventions& conventions, bool will_read);
  void share_decimal(Conventions& conventions) const;
  Column read(const Block& block, const Conventions& conventions);

  // The mark of the numbers surveyed; 0 if they contradict each other or could have either.
  char decimal_mark(const Conventions& conventions) const;
  const Census& census() const { return census_; }

  // What a user should know of how the column was read; often empty.
  const std::string& remark() const { return remark_; }
  bool has_decimal_commas() const { return decimal_ == ','; }

 private:
  ColumnType infer_type(const Block& block, const Conventions& conventions);
  void check_mixture(const Block& block, const Conventions& conventions);
  char settle_decimal(const Conventions& conventions);
  std::size_t settle_date_order(const Conventions& conventions);
  Column read_declared(const Block& block, const Conventions& conventions) const;
  Column read_category(const Block& block, const Conventions& conventions) const;
  void remark_on_new_levels(const Column& column);
  Column read_numbers(const Block& block, const Conventions& conventions, ColumnType type);
  Column read_dates(const Block& block, const Conventions& conventions);
  std::string locate(const Tally& cell, const Conventions& conventions) const;

  ColumnRequest request_;
  Census census_;
  // Of the block last surveyed, if each cell is missing or a number as programs write it.
  std::optional<std::vector<double>> plain_values_;
  char decimal_ = 0;  // once a value has depended on it
  std::string date_order_;
  std::string remark_;
  std::uint64_t new_cells_ = 0;  // of a level that is not stored
  std::string first_new_level_;
};

}  // namespace winze::io
