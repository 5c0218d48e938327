#include "winze/learn/row_fit.h"

#include <algorithm>

#include "winze/kernels/dense.h"
#include "winze/kernels/losses.h"
#include "winze/learn/loss.h"

namespace winze {

RowFit::Reached RowFit::move_to(const Matrix& scores, Context& context, const Matrix* change, double length) {
  const std::size_t block = scores.rows > 8 ? 512 : 4096;
  std::vector<Reached> parts(scores.columns / block + 1);
  context.for_blocks(scores.columns, block, [&](std::size_t begin, std::size_t end) {
    const auto own = [&](auto& matrix, std::size_t k) { return matrix.row(k).subspan(begin, end - begin); };
    for (std::size_t k = 0; k < scores.rows; ++k) {
      std::copy_n(own(scores, k).begin(), end - begin, own(fitted_, k).begin());
      if (change != nullptr) axpy(length, own(*change, k), own(fitted_, k));
    }
    Reached part{settle(begin, end - begin)};
    for (std::size_t k = 0; k < scores.rows && change != nullptr; ++k)
      part.slope += dot(own(*change, k), own(pulls_, k));
    parts[begin / block] = part;
  });
  Reached total;
  for (const Reached& part : parts) total = {total.loss + part.loss, total.slope + part.slope};
  return total;
}

std::vector<double> RowFit::bends(std::size_t k, std::size_t m) const {
  std::vector<double> result(shares_.begin(), shares_.end());
  const double own = k == m ? 1 : 0;
  for (std::size_t row = 0; row < result.size() && loss_ != RowLoss::squared; ++row) {
    const double at = fitted_(k, row);
    result[row] *= 1e-12 * own + (loss_ == RowLoss::squared_hinge ? 2 * at : at * (own - fitted_(m, row)));
  }
  return result;
}

// Returns the loss of some rows and sets their pulls. Their scores give way to what the curvature needs:
// probabilities, or whether each is inside the margin.
double RowFit::settle(std::size_t begin, std::size_t count) {
  const std::span<const double> shares = shares_.subspan(begin, count);
  const std::span<const double> y = y_.subspan(begin, count);
  const std::span<double> scores = fitted_.row(0).subspan(begin, count);
  const std::span<double> pulls = pulls_.row(0).subspan(begin, count);
  if (loss_ == RowLoss::squared) {
    axpy(-1.0, y, scores);
    multiply(scores, shares, pulls);
    rescale(0, -1, pulls);
    return -dot(pulls, scores) / 2;
  }
  if (loss_ == RowLoss::squared_hinge) {
    double loss = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const double sign = 2 * y[i] - 1;
      const double gap = 1 - sign * scores[i];
      scores[i] = static_cast<double>(static_cast<int>(gap > 0));
      pulls[i] = 2 * shares[i] * sign * gap * scores[i];
      loss += shares[i] * gap * gap * scores[i];
    }
    return loss;
  }
  const ScoreBlock block{scores.data(), count, fitted_.rows, fitted_.columns};
  log_losses(block, y.data(), pulls.data());
  const double loss = dot(pulls, shares);
  to_probabilities(block, scores.data());
  std::vector<double> unused(count);
  for (std::size_t k = 0; k < fitted_.rows; ++k) {
    derivatives(Slope::probability, &fitted_(k, begin), y.data(), class_of_score(k, fitted_.rows), shares.data(), count,
                &pulls_(k, begin), unused.data());
    rescale(0, -1, pulls_.row(k).subspan(begin, count));
  }
  return loss;
}

}  // namespace winze
