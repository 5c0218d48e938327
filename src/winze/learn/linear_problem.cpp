#include "winze/learn/linear_problem.h"

namespace winze {

LinearProblem::LinearProblem(const Dataset& data, std::span<const double> weights, bool standardize, Context& context)
    : design(data.table, weights, standardize, context),
      scores(data.target.scores()),
      row_loss(!data.target.is_classification() ? RowLoss::squared
               : scores == 1                    ? RowLoss::logistic
                                                : RowLoss::softmax),
      y(data.y) {
  if (row_loss != RowLoss::squared) return;
  const Design target(Table({Column({data.target.name}, data.y)}), weights, true, context);
  y.assign(target.dense(1).begin(), target.dense(1).end());
  y_mean = target[1].mean;
  y_spread = target[1].spread;
}

std::unique_ptr<SmoothLoss> LinearProblem::loss(std::size_t gram_width, Context& context) const {
  if (row_loss == RowLoss::squared && design.size() <= gram_width) return gram_loss(design, y, context);
  return design_loss(design, row_loss, y, scores, context);
}

void LinearProblem::to_raw_units(std::span<double> coefficients) const {
  for (std::size_t k = 0; k < scores; ++k) {
    const std::span<double> own = coefficients.subspan(k * design.size(), design.size());
    own[0] = y_mean + y_spread * own[0];
    for (std::size_t id = 1; id < own.size(); ++id) {
      if (own[id] == 0) continue;
      own[id] *= y_spread / design[id].spread;
      own[0] -= own[id] * design[id].mean;
    }
  }
}

}  // namespace winze
