#pragma once

#include "winze/data/folds.h"
#include "winze/discover/search.h"

namespace winze {

inline constexpr std::size_t fewest_tested_rows = 30;

// How a model does on rows that it never saw, with and without some features. Folds add up.
class UnseenTest {
 public:
  // `data` is dense, and outlives the test.
  // With `additive`, trees have one split each.
  UnseenTest(const Job& job, const Dataset& data, bool additive = false);

  // Trains on the fold's training rows, beside the columns, with the features `before` and with those `after`. Both
  // must have been found and fitted without the fold's test rows.
  void add_fold(const Fold& fold, const std::vector<Feature>& before, const std::vector<Feature>& after);

  bool has_rows() const { return !tested_.empty(); }
  bool has_enough_rows() const;
  Evidence evidence() const;
  // The gain in standard errors.
  double strength() const;

  // Whether the whole interval is a gain, of a size that matters, and the model with the features beats a constant.
  bool proves_gain() const;

  // Whether the model with the features leaves next to nothing of a constant's loss.
  bool leaves_little() const;

 private:
  Matrix predict(const Fold& fold, const std::vector<Feature>& features) const;
  Matrix predict_with_trees(const Fold& fold, const Table& added) const;

  Evidence measure() const;
  double share_left() const;

  const Job& job_;
  const Dataset& data_;
  bool additive_;
  Bins bins_;  // of the modelled columns, for trees
  std::size_t folds_ = 0;
  Rows tested_;
  std::vector<double> constant_;  // losses by tested row
  std::vector<double> before_;
  std::vector<double> after_;
  Evidence measured_;
};

}  // namespace winze
