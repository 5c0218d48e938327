#pragma once

#include <cstddef>
#include <vector>

namespace winze {

// The weight of positive and negative rows at each score, for ROC AUC and average precision.
// Exact while there are at most `capacity` distinct scores. Past that, scores that agree in all but their last bits are
// pooled as ties, with as few bits dropped as keep within the capacity.
class RankingCurve {
 public:
  explicit RankingCurve(std::size_t capacity) : capacity_(capacity) {}

  void add(double score, bool positive, double weight);

  // NaN without a positive row and a negative one.
  double roc_auc();
  // NaN without a positive row.
  double average_precision();

 private:
  struct Point {
    double score;
    double positive;
    double negative;
  };

  double pooled(double score) const;
  void merge_ties();

  std::size_t capacity_;
  int dropped_bits_ = 0;
  std::vector<Point> points_;
  std::size_t merged_ = 0;  // the first points, which are distinct and descending
};

}  // namespace winze
