#pragma once

#include <optional>

#include "winze/data/column.h"

namespace winze {

struct TestResult {
  double score = 0;
  double p_value = missing;
  double freedom = 0;
};

struct CellOptions {
  std::optional<int> bins = {};       // for a continuous column; by default about twice the cube root of the rows
  std::optional<bool> discrete = {};  // by default, whether there are few values for so many rows
};

// A column as small whole numbers. Some numbers may be unused.
struct Cells {
  std::vector<std::uint32_t> codes;
  std::size_t count = 0;
  bool discrete = true;  // each value has a cell, and there are rows enough to take frequencies at face value
};

// Missing values get cell 0. `counts` may be empty; `total` is their sum.
Cells make_cells(std::span<const double> values, bool is_category, std::span<const double> counts, double total,
                 const CellOptions& options);

// The weight of the rows in each pair of two columns' cells.
class Contingency {
 public:
  Contingency(const Cells& first, const Cells& second, std::span<const double> counts);

  TestResult chi_square() const;

  // Exact for two discrete columns. Otherwise what chance alone would give is taken off, down to 0 at the least. The
  // p-value is the G-test's, scaled to its true mean.
  TestResult mutual_information() const;

 private:
  struct Entry {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    double weight = 0;
  };

  bool discrete_;
  std::vector<Entry> entries_;  // those that are not empty
  std::vector<double> first_totals_;
  std::vector<double> second_totals_;
  double total_ = 0;
  double first_used_ = 0;
  double second_used_ = 0;
};

}  // namespace winze
