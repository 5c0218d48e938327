#include "winze/learn/linear_problem.h"

#include <algorithm>

namespace winze {
namespace {

Table target_of(const Dataset& data) {
  return Table({Column(std::make_shared<const ColumnSpec>(), ColumnView{data.y.data(), data.rows()})});
}

// On a long, narrow table of numbers, copying it would cost more than the whole fit.
std::optional<Covariances> in_place_of_rows(const Dataset& data, std::span<const double> weights,
                                            std::size_t gram_width, Context& context) {
  const std::vector<Column>& columns = data.table.columns();
  if (data.target.is_classification() || data.rows() < 4096 ||
      columns.size() >= std::min<std::size_t>(gram_width, 256) ||
      std::any_of(columns.begin(), columns.end(), [](const Column& column) { return column.is_category(); })) {
    return std::nullopt;
  }
  return streamed_covariances(data.table.beside(target_of(data)), weights, context);
}

double spread_of(const Covariances& covariances, std::size_t j) {
  return covariances.values(j, j) > 0 ? std::sqrt(covariances.values(j, j)) : 1;
}

Design described_by(const Covariances& covariances, std::size_t rows, bool standardize) {
  std::vector<Predictor> predictors(1);
  for (std::size_t j = 0; j + 1 < covariances.means.size(); ++j) {
    predictors.push_back({j, -1, covariances.means[j], standardize ? spread_of(covariances, j) : 1});
  }
  return {std::move(predictors), rows, covariances.total_weight};
}

}  // namespace

LinearProblem::LinearProblem(const Dataset& data, std::span<const double> weights, bool standardize,
                             std::size_t gram_width, Context& context, Precision precision)
    : covariances(in_place_of_rows(data, weights, gram_width, context)),
      design(covariances ? described_by(*covariances, data.rows(), standardize)
                         : Design(data.table, weights, standardize, context, precision)),
      by_gram(!data.target.is_classification() && design.size() <= gram_width),
      scores(data.target.scores()),
      row_loss(!data.target.is_classification() ? RowLoss::squared
               : scores == 1                    ? RowLoss::logistic
                                                : RowLoss::softmax),
      y(covariances ? std::vector<double>{} : data.y) {
  if (row_loss != RowLoss::squared) return;
  if (covariances) {
    y_mean = covariances->means.back();
    y_spread = spread_of(*covariances, data.table.width());
    return;
  }
  const Design target(target_of(data), weights, true, context);
  y.assign(target.dense(1).begin(), target.dense(1).end());
  y_mean = target[1].mean;
  y_spread = target[1].spread;
}

std::unique_ptr<SmoothLoss> LinearProblem::loss(Context& context) const {
  if (!covariances) return by_gram ? gram_loss(design, y, context) : design_loss(design, row_loss, y, scores, context);
  Matrix gram(design.size(), design.size());
  std::vector<double> correlations(design.size());
  gram(0, 0) = 1;
  for (std::size_t i = 1; i < design.size(); ++i) {
    correlations[i] = covariances->values(i - 1, design.size() - 1) / design[i].spread / y_spread;
    for (std::size_t j = 1; j < design.size(); ++j) {
      gram(i, j) = covariances->values(i - 1, j - 1) / (design[i].spread * design[j].spread);
    }
  }
  return quadratic_loss(std::move(gram), std::move(correlations), 1);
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
