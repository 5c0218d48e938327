#pragma once

#include "winze/learn/design.h"
#include "winze/learn/rough_cholesky.h"
#include "winze/learn/row_fit.h"

namespace winze {

// A guess at the inverse curvature of a fit with a ridge, on a standardised design in single precision. It starts as a
// diagonal. A renewal gives each score a full block for the numbers; where the rows are fewer, for every predictor, by
// way of the rows.
class Preconditioner {
 public:
  Preconditioner(const Design& design, const RowFit& fit, double l2, Context& context);

  // Renews if that would save more than it costs, and says so. It is `steps` since the start or the last renewal, and
  // `steps_to_go` more would be needed without.
  bool renew_if_worthwhile(int steps, double steps_to_go);
  void renew(std::size_t blocks);

  // The step that these slopes call for.
  std::vector<double> step(std::span<const double> slopes) const;

  // The whole Newton step of a squared hinge from `point`, just after a renewal.
  std::vector<double> hinge_step(std::span<const double> point, std::span<const double> slopes) const;

 private:
  // Of one score.
  struct Block {
    RoughCholesky factor;
    std::vector<double> roots;  // by way of the rows: of their bends
    double ridge = 0;           // and what stands for the ridge
    std::vector<double> solved_roots;
  };

  bool by_rows() const { return design_.rows() + 1 < design_.dense_size(); }
  const Block& block_of(std::size_t score) const { return blocks_[score % blocks_.size()]; }
  double cost_in_steps(std::size_t blocks) const;
  void set_diagonal(std::size_t score, std::span<const double> bends);
  Block block_by_columns(std::span<const double> bends) const;
  Block block_by_rows(std::span<const double> bends) const;
  void solve_by_rows(std::span<const double> slopes, Matrix& step) const;

  const Design& design_;
  const RowFit& fit_;
  double l2_;
  Context& context_;
  Matrix diagonal_;            // inverted; a row for each score
  std::vector<Block> blocks_;  // none, one that all scores share, or one for each
  RoughSymmetric row_products_;
  int renewals_ = 0;
};

}  // namespace winze
