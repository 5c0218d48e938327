#pragma once

#include <algorithm>
#include <vector>

#include "winze/base/context.h"
#include "winze/kernels/histogram.h"
#include "winze/learn/boosting.h"

namespace winze {

// The training rows' gradients and hessians, rounded to whole units and packed for histograms.
//
// On up to 2^18 rows, copies included, a row with a whole weight gets exactly the sum of its copies' cells. On more,
// units are coarser, and rounding is dithered so that its errors cancel.
class GradientCells {
 public:
  // `copies` is the factor of each weight that counts as rows. Either may be empty.
  GradientCells(std::span<const double> y, std::span<const double> weights, std::span<const double> copies, Loss loss,
                std::size_t scores, const BoostingOptions& options);

  // For the next tree of one score. `inputs` are that score's probabilities if there are several, else raw scores.
  void fill(const double* inputs, std::size_t score, Context& context);

  const Cell* cells() const { return cells_.data(); }
  const Packing& packing() const { return packings_[score_]; }

  // The sum of squared gradients over every copy of the rows, in units.
  double scatter(std::span<const Row> rows) const;

  CutRules rules(int least_rows) const;
  bool may_overflow(std::size_t rows) const {
    return std::min(total_rows_, static_cast<double>(rows * most_copies_)) >= (1 << packing().layout.count_bits);
  }
  std::size_t rows() const { return y_.size(); }
  std::size_t most_copies() const { return most_copies_; }
  double total_rows() const { return total_rows_; }

 private:
  Magnitudes fill_block(const double* inputs, std::size_t begin, std::size_t end);
  bool rescale(const Magnitudes& sums);

  std::span<const double> y_;
  std::span<const double> copies_;
  std::vector<double> weights_;  // of one copy, or of all when dithering
  Slope slope_;
  double total_rows_;
  bool dithers_;
  std::size_t most_copies_ = 1;
  double heaviest_copy_ = 1;
  double least_hessian_;
  double l2_;
  std::vector<Packing> packings_;  // of each score, kept as the next round's first guess
  std::size_t score_ = 0;
  std::uint64_t fills_ = 0;
  std::vector<double> dither_;
  std::vector<Cell> cells_;
  std::vector<Magnitudes> sums_;
};

}  // namespace winze
