#include "winze/discover/linear_design.h"

#include <algorithm>
#include <numeric>

#include "winze/base/statistics.h"
#include "winze/base/take.h"
#include "winze/data/folds.h"
#include "winze/kernels/dense.h"
#include "winze/learn/linear.h"
#include "winze/learn/loss.h"

namespace winze {
namespace {

constexpr double collinear = 1e-4;  // the share of a column that must lie outside the model

std::vector<const float*> pointers_to(const std::vector<std::vector<float>>& columns) {
  std::vector<const float*> pointers;
  pointers.reserve(columns.size());
  for (const std::vector<float>& column : columns) pointers.push_back(column.data());
  return pointers;
}

// Gram-Schmidt in terms of the Gram matrix. Columns that earlier ones determine get no row.
Matrix whitening_of(const Matrix& products) {
  Matrix basis(0, products.columns);
  std::vector<double> direction(products.columns);
  for (std::size_t j = 0; j < products.rows; ++j) {
    std::fill(direction.begin(), direction.end(), 0.0);
    direction[j] = 1;
    double length = products(j, j);
    for (std::size_t k = 0; k < basis.rows; ++k) {
      const double along = dot(basis.row(k).first(j), products.row(j));
      axpy(-along, basis.row(k).first(j), direction);
      length -= along * along;
    }
    if (!(length > collinear * products(j, j))) continue;
    for (const double value : direction) basis.values.push_back(value / std::sqrt(length));
    ++basis.rows;
  }
  return basis;
}

std::vector<double> times(const Matrix& matrix, std::span<const double> vector) {
  std::vector<double> product(matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) product[i] = dot(matrix.row(i), vector);
  return product;
}

}  // namespace

Table without_outliers(const Table& table, const Rows& train) {
  const Rows sample = items_at(train, sample_rows(train.size(), 4'096, 0));
  std::vector<Column> columns = table.columns();
  for (Column& column : columns) {
    if (column.is_category()) continue;
    const std::vector<float> scaled = standardised(column.values(), summarise(column.take(sample).values(), {}));
    column = Column(ColumnSpec{column.name()}, std::vector<double>(scaled.begin(), scaled.end()));
  }
  return Table(std::move(columns), table.rows());
}

Matrix linear_scores(const Dataset& data, const Rows& train, Context& context) {
  LinearOptions options;
  options.tol = 1e-4;
  options.max_iter = 100;
  Dataset fitted = train.size() == data.rows() ? data : data.take(train);
  const double mean_weight = fitted.mean_weight();
  for (double& weight : fitted.weights) weight /= mean_weight;  // the penalty must not depend on their unit
  if (!varies(fitted.y)) return Matrix::repeating(constant_scores(fitted).row(0), data.rows());
  return fit_linear(fitted, options, context)->scores(data.table, context);
}

void add_to_design(const Column& column, const Summary& summary, std::vector<std::vector<float>>& design) {
  const std::span<const double> values = column.values();
  if (!column.is_category()) {
    design.push_back(standardised(values, summary));
    return;
  }
  std::vector<std::size_t> sizes(column.spec().levels.size());
  for (const double level : values) {
    if (!std::isnan(level)) ++sizes[static_cast<std::size_t>(level)];
  }
  for (std::size_t level = 0; level < sizes.size(); ++level) {
    if (100 * sizes[level] < values.size()) continue;
    std::vector<float>& indicator = design.emplace_back(values.size());
    for (std::size_t row = 0; row < values.size(); ++row)
      indicator[row] = values[row] == static_cast<double>(level) ? 1 : 0;
  }
}

LinearGains::LinearGains(const Dataset& data, const std::vector<std::vector<float>>& design, const Matrix& scores,
                         std::size_t rows, Context& context)
    : context_(context),
      rows_(std::min(rows, data.rows())),
      weights_(rows_),
      ones_(rows_, 1),
      design_(pointers_to(design)),
      residuals_(scores.columns, std::vector<float>(rows_)) {
  // All classes share one curvature, so that one factorisation serves them all.
  const Derivatives derivatives = row_derivatives(data, scores);
  const double mean_weight = data.mean_weight();
  const auto outputs = static_cast<double>(scores.columns);
  const double unit =
      std::sqrt(dot(derivatives.gradients.values, derivatives.gradients.values) / static_cast<double>(data.rows())) +
      1e-300;
  double curvature = 0;
  for (std::size_t row = 0; row < rows_; ++row) {
    const double weight = data.weight(row) / mean_weight;
    const auto hessians = derivatives.hessians.row(row);
    weights_[row] =
        static_cast<float>(weight * (std::accumulate(hessians.begin(), hessians.end(), 0.0) / outputs + 0.002));
    curvature += weights_[row];
    for (std::size_t k = 0; k < scores.columns; ++k) {
      residuals_[k][row] = static_cast<float>(weight * derivatives.gradients(row, k) / unit);
      dispersion_ += residuals_[k][row] * residuals_[k][row] / outputs;
    }
  }
  dispersion_ = dispersion_ / curvature + 1e-300;
  design_.insert(design_.begin(), ones_.data());
  whitening_ = whitening_of(gram(design_, rows_, context, weights_));
  const Matrix products = cross_product(pointers_to(residuals_), design_, rows_, context);
  residual_coordinates_ = Matrix(products.rows, whitening_.rows);
  for (std::size_t k = 0; k < products.rows; ++k) {
    const std::vector<double> coordinates = times(whitening_, products.row(k));
    std::copy(coordinates.begin(), coordinates.end(), residual_coordinates_.row(k).begin());
  }
}

void LinearGains::set_pool(std::vector<std::vector<float>> pool) {
  pool_ = std::move(pool);
  const std::vector<const float*> members = pointers_to(pool_);
  const Matrix with_design = cross_product(members, design_, rows_, context_, weights_);
  with_residuals_ = cross_product(members, pointers_to(residuals_), rows_, context_);
  coordinates_.assign(pool_.size(), {});
  lengths_.assign(pool_.size(), 0);
  full_lengths_.assign(pool_.size(), 0);
  context_.for_blocks(pool_.size(), 32, [&](std::size_t begin, std::size_t end) {
    std::vector<float> weighted(rows_);
    for (std::size_t i = begin; i < end; ++i) {
      std::transform(weights_.begin(), weights_.end(), pool_[i].begin(), weighted.begin(), std::multiplies<>());
      coordinates_[i] = times(whitening_, with_design.row(i));
      full_lengths_[i] = dot(weighted, pool_[i]);
      lengths_[i] = full_lengths_[i] - dot(coordinates_[i], coordinates_[i]);
      axpy(-1.0, times(residual_coordinates_, coordinates_[i]), with_residuals_.row(i));
    }
  });
}

double LinearGains::gain(std::size_t member) const {
  if (!(lengths_[member] > 10 * collinear * full_lengths_[member])) return 0;
  return dot(with_residuals_.row(member), with_residuals_.row(member)) / lengths_[member] / dispersion_;
}

void LinearGains::take(std::size_t member) {
  const std::vector<double> products =
      cross_product(pointers_to(pool_), std::array<const float*, 1>{pool_[member].data()}, rows_, context_, weights_)
          .values;
  const std::vector<double> taken = coordinates_[member];
  const std::vector<double> explained(with_residuals_.row(member).begin(), with_residuals_.row(member).end());
  const double length = std::sqrt(lengths_[member]);
  for (std::size_t i = 0; i < pool_.size(); ++i) {
    const double along = (products[i] - dot(taken, coordinates_[i])) / length;
    coordinates_[i].push_back(along);
    lengths_[i] -= along * along;
    axpy(-along / length, explained, with_residuals_.row(i));
  }
  lengths_[member] = 0;
}

}  // namespace winze
