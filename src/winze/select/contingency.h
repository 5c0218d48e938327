#pragma once

#include "winze/select/cells.h"

namespace winze {

struct TestResult {
  double score = 0;
  double p_value = missing;
  double freedom = 0;
};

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
