#pragma once

#include <array>

#include "winze/base/matrix.h"
#include "winze/data/bins.h"
#include "winze/data/dataset.h"

namespace winze {

inline constexpr int search_bins = 127;

// Against the constant, and then against stronger baselines. Noise scores about 0 or less; a score grows with the rows
// like a chi-square statistic.
using Scores = std::array<double, 3>;

Scores greater_of(const Scores& a, const Scores& b);

// The raw scores of the model that knows nothing of the columns.
Matrix constant_scores(const Dataset& data);

// The weighted mean log loss or squared error of raw scores.
double mean_loss(const Dataset& data, const Matrix& scores);

// What one unit of a chi-square statistic on `rows` rows is worth in mean loss, for a model whose mean loss is `loss`.
inline double loss_per_chi_square(const TargetSpec& target, double loss, std::size_t rows) {
  return (target.is_classification() ? 0.5 : loss + 1e-300) / static_cast<double>(rows);
}

// Of values in random order.
BinnedColumn bins_to_score(std::vector<double> values);

// Measures how much of what each baseline left unexplained a column's bins would explain.
class Scorer {
 public:
  Scorer() = default;
  // Each baseline is a model's raw scores, if possible from rows that it did not train on.
  Scorer(const Dataset& data, std::span<const Matrix> baselines);

  std::size_t baselines() const { return baselines_; }
  // The first baseline that knows the columns, or the constant if none does better.
  std::size_t informed() const { return baselines_ > 1 ? 1 : 0; }
  // Gradients to a baseline: one, or one for each class; past seven, classes share them.
  std::size_t outputs() const { return outputs_; }
  // Weighted, held within a few deviations, and scaled so that their squares sum to the hessians.
  float gradient(std::size_t row, std::size_t baseline, std::size_t output) const {
    return lanes_[lane(row, baseline) + output];
  }
  float hessian(std::size_t row, std::size_t baseline) const { return lanes_[lane(row, baseline) + outputs_]; }

  // Of the first rows, as many as there are values.
  Scores score(const BinnedColumn& column) const;
  Scores score(std::vector<double> values) const;

 private:
  std::size_t lane(std::size_t row, std::size_t baseline) const { return row * width_ + baseline * (outputs_ + 1); }
  void set_baseline(const Dataset& data, std::size_t baseline, const Matrix& scores);

  std::size_t baselines_ = 0;
  std::size_t outputs_ = 1;
  std::size_t width_ = 0;
  std::vector<float> lanes_;  // each row's gradients and hessians side by side, so that one pass sums them all
};

}  // namespace winze
