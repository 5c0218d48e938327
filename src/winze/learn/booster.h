#pragma once

#include "winze/learn/gradient_splitter.h"

namespace winze {

// What is boosted on, with the training rows first and the test rows next.
struct BoostingRows {
  Bins bins;
  TargetSpec target;
  std::span<const double> y;
  std::span<const double> weights;  // may be empty
  std::span<const double> copies;   // of the training rows: empty, or the factor of each weight that counts as rows
  std::size_t train;
  std::size_t test;

  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

// The state of one run of gradient boosting, advanced a round at a time.
class Booster {
 public:
  // `scores` has a row for each score and a column for each row.
  Booster(const BoostingRows& data, Matrix scores, const BoostingOptions& options, Context& context);

  // Appends the round's trees, leaving out those with no split. Says whether a later round could still add one.
  bool add_round(int round, std::vector<Tree>& trees);

  double test_loss();
  Matrix& scores() { return scores_; }

 private:
  void draw_rows(int round);
  void finish(Tree& tree, std::size_t score);
  double median_residual(std::span<const Row> rows) const;

  const BoostingRows& data_;
  const BoostingOptions& options_;
  Context& context_;
  Loss loss_;
  Matrix scores_;
  Matrix probabilities_;  // of three or more classes, as the round began
  std::vector<std::uint32_t> columns_;
  std::size_t columns_per_tree_;
  Rows rows_;              // those that the tree learns from, then the others
  Rows drawn_;             // the same as the round drew them, if it did
  std::size_t in_sample_;  // how many are of the first kind
  std::vector<double> losses_;
  GradientCells gradients_;
  GradientSplitter splitter_;
  Grower grower_;
};

// The constant scores that fit the training rows best.
std::vector<double> base_scores(const BoostingRows& data, Loss loss);

}  // namespace winze
