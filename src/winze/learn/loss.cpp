#include "winze/learn/loss.h"

namespace winze {
namespace {

Matrix by_score(const Dataset& targets, const Matrix& scores) {
  require(scores.rows == targets.rows() && scores.columns == targets.target.scores(),
          "the scores are {} by {}; they must be {} by {}", scores.rows, scores.columns, targets.rows(),
          targets.target.scores());
  return transposed(scores);
}

}  // namespace

Loss loss_for(const TargetSpec& target, Loss asked) {
  if (asked == Loss::automatic) return target.is_classification() ? Loss::log_loss : Loss::squared_error;
  require((asked == Loss::log_loss) == target.is_classification(), "loss must be {}",
          target.is_classification() ? "log_loss for classes" : "squared_error or absolute_error for regression");
  return asked;
}

Slope slope_of(Loss loss) {
  if (loss == Loss::log_loss) return Slope::probability;
  return loss == Loss::absolute_error ? Slope::sign : Slope::residual;
}

void block_losses(Loss loss, const ScoreBlock& scores, const double* y, double* out) {
  if (loss == Loss::log_loss) return log_losses(scores, y, out);
  for (std::size_t i = 0; i < scores.rows; ++i) {
    const double error = std::abs(scores.first[i] - y[i]);
    out[i] = loss == Loss::absolute_error ? error : error * error;
  }
}

std::vector<double> row_losses(const Dataset& targets, const Matrix& scores) {
  const std::size_t rows = targets.rows();
  std::vector<double> losses(rows);
  block_losses(loss_for(targets.target, Loss::automatic),
               {by_score(targets, scores).values.data(), rows, scores.columns, rows}, targets.y.data(), losses.data());
  return losses;
}

Derivatives row_derivatives(const Dataset& targets, const Matrix& scores) {
  const Slope slope = slope_of(loss_for(targets.target, Loss::automatic));
  const std::size_t rows = targets.rows();
  Matrix values = by_score(targets, scores);
  if (slope == Slope::probability)
    to_probabilities({values.values.data(), rows, values.rows, rows}, values.values.data());
  Matrix hessians(values.rows, rows);
  for (std::size_t k = 0; k < values.rows; ++k) {
    derivatives(slope, values.row(k).data(), targets.y.data(), class_of_score(k, values.rows), nullptr, rows,
                values.row(k).data(), hessians.row(k).data());
  }
  return {transposed(std::move(values)), transposed(std::move(hessians))};
}

}  // namespace winze
