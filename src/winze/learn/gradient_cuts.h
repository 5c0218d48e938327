#pragma once

#include "winze/learn/gradient_cells.h"
#include "winze/learn/grower.h"
#include "winze/learn/histogram_layout.h"

namespace winze {

struct GradientCut {
  Split split;
  Cell left = 0;  // the sum of the rows that go left

  // Keeps the larger gain; of equal ones, that of the lower column.
  void consider(GradientCut&& other);
};

// Reads the best split of one node out of its histograms.
struct GradientCuts {
  const Bins& bins;
  const HistogramLayout& layout;
  const GradientCells& gradients;
  CutRules rules;
  Cell total;
  double hessian_of_row;  // the mean, in units
  double chance_rise;     // of one fixed split on noise

  GradientCut best_in(const Panel& panel, const Cell* histogram) const;

 private:
  GradientCut cut_numbers(const Lane& lane, const Cell* cells, std::int32_t cut) const;
  GradientCut cut_levels(const Lane& lane, const Cell* cells, double gain_to_beat) const;
  double rise(Cell left, double l2) const;
  double as_gain(double rise) const;
};

}  // namespace winze
