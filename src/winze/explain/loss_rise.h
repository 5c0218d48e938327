#pragma once

#include "winze/metrics/metric.h"

namespace winze {

// How much worse one metric gets under shuffles of the rows, and how far that would vary with another draw of rows.
class LossRise {
 public:
  // What each of some disjoint slices of the rows adds to a rise: both by being given other rows' values, and by giving
  // its own away.
  using Slices = std::vector<double>;

  // `before` are the predictions for `data`, unshuffled.
  LossRise(const Dataset& data, Metric metric, std::optional<std::size_t> positive, Matrix before);

  // `after` are the predictions when row i has the values of row `donors[i]`. Adds the slices' parts to `slices`.
  double of(Matrix after, std::span<const Row> donors, Slices& slices) const;

  // Half the 95% interval of the mean rise, from the slices of `repeats` shuffles.
  static double margin(const Slices& slices, std::size_t repeats);

 private:
  struct Predicted {
    Matrix predictions;
    std::vector<double> row_losses;  // only where the metric is their mean, which is much quicker to take
  };

  Predicted with_row_losses(Matrix predictions) const;
  double loss(const Predicted& predicted, const Rows& rows) const;  // higher is worse
  std::vector<Rows> sliced(std::span<const Row> keys) const;

  Dataset targets_;
  Metric metric_;
  std::optional<std::size_t> positive_;
  Predicted before_;
  Rows all_;
  std::vector<std::uint8_t> slice_of_;
  std::vector<Rows> slices_;
  std::vector<double> slice_losses_;
  double whole_loss_ = 0;
};

}  // namespace winze
