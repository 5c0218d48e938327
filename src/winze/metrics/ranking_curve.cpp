#include "winze/metrics/ranking_curve.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

namespace winze {

// Measured from the nearer of 0 and 1, so that confident predictions stay apart at both ends.
double RankingCurve::pooled(double score) const {
  if (dropped_bits_ == 0) return score;
  const auto cut = [&](double value) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> dropped_bits_ << dropped_bits_);
  };
  return score <= 0.5 ? cut(score) : 1 - cut(1 - score);
}

void RankingCurve::add(double score, bool positive, double weight) {
  constexpr int fewest_dropped = 28;  // which leaves about the precision of a float
  constexpr int most_dropped = std::numeric_limits<double>::digits + 8;
  points_.push_back({pooled(score), positive ? weight : 0, positive ? 0 : weight});
  if (points_.size() / 2 < capacity_) return;
  merge_ties();
  while (points_.size() > capacity_ && dropped_bits_ < most_dropped) {
    dropped_bits_ = std::max(dropped_bits_ + 1, fewest_dropped);
    for (Point& point : points_) point.score = pooled(point.score);
    merge_ties();
  }
}

void RankingCurve::merge_ties() {
  const auto descending = [](const Point& a, const Point& b) { return a.score > b.score; };
  const auto unmerged = points_.begin() + static_cast<std::ptrdiff_t>(merged_);
  std::stable_sort(unmerged, points_.end(), descending);
  std::inplace_merge(points_.begin(), unmerged, points_.end(), descending);
  merged_ = 0;
  for (const Point point : points_) {
    if (merged_ > 0 && points_[merged_ - 1].score == point.score) {
      points_[merged_ - 1].positive += point.positive;
      points_[merged_ - 1].negative += point.negative;
    } else {
      points_[merged_++] = point;
    }
  }
  points_.resize(merged_);
}

double RankingCurve::roc_auc() {
  merge_ties();
  double positives = 0;
  double negatives = 0;
  double area = 0;
  for (const Point& point : points_) {
    area += point.negative * (positives + point.positive / 2);
    positives += point.positive;
    negatives += point.negative;
  }
  return area / (positives * negatives);
}

double RankingCurve::average_precision() {
  merge_ties();
  double positives = 0;
  double all = 0;
  double sum = 0;
  for (const Point& point : points_) {
    positives += point.positive;
    all += point.positive + point.negative;
    if (point.positive > 0) sum += point.positive * positives / all;
  }
  return sum / positives;
}

}  // namespace winze
