#pragma once

#include <optional>

#include "winze/base/context.h"
#include "winze/data/column.h"

namespace winze::io {

class Texts {
 public:
  Texts() = default;
  // `ends` says where each text ends in `bytes`.
  Texts(std::string bytes, std::vector<std::uint32_t> ends) : bytes_(std::move(bytes)), ends_(std::move(ends)) {}

  std::size_t size() const { return ends_.size(); }
  std::size_t bytes() const { return bytes_.size(); }
  std::string_view operator[](std::size_t row) const {
    const std::size_t begin = row == 0 ? 0 : ends_[row - 1];
    return {bytes_.data() + begin, ends_[row] - begin};
  }
  void reserve(std::size_t rows, std::size_t bytes) {
    ends_.reserve(rows);
    bytes_.reserve(bytes);
  }
  void push_back(std::string_view text) {
    bytes_.append(text);
    ends_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  }

 private:
  std::string bytes_;
  std::vector<std::uint32_t> ends_;
};

// One column of a batch, before its type is settled.
struct Cells {
  std::optional<ColumnType> declared;  // by a file that stores types
  Texts texts;                         // of a text file, or of a declared category
  std::vector<double> values;          // of the other declared types
  std::shared_ptr<void> original;      // the Arrow array, of a declared column that is to be copied

  bool is_text() const { return !declared || *declared == ColumnType::category; }
};

// Consecutive rows of a file.
struct Batch {
  std::vector<std::uint64_t> places;  // each row's line or row number, from 1
  std::vector<Cells> columns;         // one for each of the file's; empty where not selected
  Texts lines;                        // the rows as written, where they stand in for the copied columns

  std::size_t rows() const { return places.size(); }
  std::size_t bytes() const;
  Batch take(std::span<const Row> rows) const;  // without the originals and lines
};

// A few megabytes of a file, in pieces that threads can share.
using Block = std::vector<Batch>;

std::size_t count_rows(const Block& block);

// Context::for_each, but the error raised is that of the first item, whichever thread fails first.
void for_each_in_order(Context& context, std::size_t count, FunctionRef<void(std::size_t)> body);

}  // namespace winze::io
