#pragma once

#include <mutex>

#include "winze/data/dataset.h"
#include "winze/select/cells.h"

namespace winze {

// A dataset's target, made ready once for scoring many columns. The dataset must outlive it.
struct Outcome {
  explicit Outcome(const Dataset& dataset, const CellOptions& cell_options = {});

  double count(std::size_t row) const { return counts.empty() ? 1.0 : counts[row]; }
  Cells cells_of(std::span<const double> values, bool is_category) const {
    return make_cells(values, is_category, counts, total, cells);
  }

  const Dataset& data;
  // What each row counts for in a test; empty when all are 1. Whole weights are copies of rows. Others are scaled to
  // sum to the effective number of rows, (sum w)^2 / sum w^2.
  std::vector<double> counts;
  double total = 0;
  CellOptions cells;

  // The classes, or bins of a numeric target; those are made at first use, which may be on any thread.
  const Cells& labels() const;

 private:
  mutable std::once_flag labelled_;
  mutable Cells labels_;
};

}  // namespace winze
