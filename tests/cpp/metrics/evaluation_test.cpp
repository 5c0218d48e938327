#include "winze/metrics/evaluation.h"

#include <gtest/gtest.h>

#include "winze/base/random.h"

namespace winze {
namespace {

TEST(RankingCurve, AucIsTheShareOfPairsInOrder) {
  Random random{1, "scores"};
  RankingCurve curve(16);
  std::vector<double> scores[2];
  for (int i = 0; i < 300; ++i) {
    const int positive = i % 3 == 0 ? 1 : 0;
    curve.add(scores[positive].emplace_back(static_cast<double>(random.below(10) + 2 * positive) / 12), positive == 1,
              1);
  }
  double in_order = 0;
  for (const double high : scores[1]) {
    for (const double low : scores[0]) in_order += high == low ? 0.5 : static_cast<double>(high > low);
  }
  EXPECT_DOUBLE_EQ(curve.roc_auc(), in_order / (100 * 200));
}

TEST(RankingCurve, StaysCloseWhenScoresOutnumberItsCapacity) {
  Random random{2, "scores"};
  RankingCurve exact(100'000);
  RankingCurve bounded(2'000);
  for (int i = 0; i < 50'000; ++i) {
    const double score = 1 / (1 + std::exp(6 * random.normal()));
    const bool positive = random.uniform() < score;
    for (RankingCurve* curve : {&exact, &bounded}) curve->add(score, positive, 1);
  }
  EXPECT_NE(bounded.roc_auc(), exact.roc_auc());
  EXPECT_NEAR(bounded.roc_auc(), exact.roc_auc(), 1.0 / 2'000);
  EXPECT_NEAR(bounded.average_precision(), exact.average_precision(), 1.0 / 2'000);
}

TEST(Evaluator, BatchesGiveWhatOneWouldGive) {
  const TargetSpec target{"y", Task::classification, {"a", "b", "c"}};
  Random random{3, "rows"};
  Matrix all(90, 3);
  std::vector<double> y;
  Evaluator batched(target);
  for (std::size_t row = 0; row < all.rows; ++row) {
    Matrix one(1, 3);
    one.values = {random.uniform() / 2, random.uniform() / 2, 0};
    one(0, 2) = 1 - one(0, 0) - one(0, 1);
    std::copy(one.values.begin(), one.values.end(), all.row(row).begin());
    batched.add(one, {&y.emplace_back(row % 3), 1}, {});
  }
  Evaluator whole(target);
  whole.add(all, y, {});
  const Evaluation expected = whole.result();
  const Evaluation got = batched.result();
  EXPECT_EQ(got.confusion, expected.confusion);
  for (std::size_t i = 0; i < expected.scores.size(); ++i) EXPECT_EQ(got.scores[i].value, expected.scores[i].value);
}

TEST(Evaluator, AucOfOneClassIsUndefined) {
  Evaluator evaluator({"y", Task::classification, {"a", "b"}}, {Metric::roc_auc});
  evaluator.add(Matrix(2, 2, 0.5), std::vector{0.0, 0.0}, {});
  EXPECT_TRUE(std::isnan(evaluator.result().scores[0].value));
}

}  // namespace
}  // namespace winze
