#include "winze/discover/linear_gains.h"

#include <algorithm>
#include <numeric>

#include "winze/kernels/dense.h"
#include "winze/learn/loss.h"

namespace winze {
namespace {

constexpr double collinear = 1e-3;  // the share of a column that must lie outside the model

std::vector<const float*> pointers_to(const std::vector<std::vector<float>>& columns) {
  std::vector<const float*> pointers;
  pointers.reserve(columns.size());
  for (const std::vector<float>& column : columns) pointers.push_back(column.data());
  return pointers;
}

}  // namespace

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
  among_design_ = gram(design_, rows_, context, weights_);
}

void LinearGains::set_pool(std::vector<const float*> pool) {
  pool_ = std::move(pool);

  std::vector<const float*> all = design_;
  all.insert(all.end(), pool_.begin(), pool_.end());
  std::vector<double> squares(all.size());
  context_.for_blocks(all.size(), 32, [&](std::size_t begin, std::size_t end) {
    std::vector<float> weighted(rows_);
    for (std::size_t j = begin; j < end; ++j) {
      std::transform(weights_.begin(), weights_.end(), all[j], weighted.begin(), std::multiplies<>());
      squares[j] = dot(weighted, {all[j], rows_});
    }
  });
  left_ = {std::move(squares), cross_product(pointers_to(residuals_), all, rows_, context_), collinear};

  const Matrix with_pool = cross_product(design_, pool_, rows_, context_, weights_);
  for (std::size_t j = 0; j < design_.size(); ++j) {
    if (left_.is_determined(j)) continue;
    std::vector<double> products(among_design_.row(j).begin(), among_design_.row(j).end());
    products.insert(products.end(), with_pool.row(j).begin(), with_pool.row(j).end());
    left_.take(j, std::move(products));
  }
}

double LinearGains::gain(std::size_t member) const { return left_.gain(design_.size() + member) / dispersion_; }

void LinearGains::take(std::size_t member) {
  const std::array<const float*, 1> taken{pool_[member]};
  std::vector<double> products = cross_product(pool_, taken, rows_, context_, weights_).values;
  products.insert(products.begin(), design_.size(), 0);  // nothing more is asked about the design's columns
  left_.take(design_.size() + member, std::move(products));
}

}  // namespace winze
