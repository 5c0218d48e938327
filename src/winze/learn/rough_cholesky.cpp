#include "winze/learn/rough_cholesky.h"

#include <algorithm>
#include <cmath>

#include "winze/kernels/combinations.h"
#include "winze/kernels/dense.h"
#include "winze/kernels/standardize.h"

namespace winze {
namespace {

constexpr std::size_t block = 64;  // rows

// Adds `count` of the vectors' outer squares, from `first` on, to rows `begin` to `end` of a matrix.
Combinations<float, float> outer_squares(const AlignedVectors<float>& vectors, std::size_t first, std::size_t count,
                                         RoughSymmetric& matrix, std::size_t begin, std::size_t end, float sign) {
  return {.columns = std::span(vectors.starts()).subspan(first, count),
          .factors = count > 0 ? vectors[first] + begin : nullptr,
          .per_output = 1,
          .per_column = vectors.stride(),
          .out = matrix[begin],
          .stride = matrix.stride(),
          .outputs = end - begin,
          .sign = sign};
}

}  // namespace

RoughSymmetric inner_products(const AlignedVectors<float>& vectors, std::span<const float> weights, Context& context) {
  const std::size_t size = vectors.size();
  RoughSymmetric result(size, size);
  context.for_blocks(size, block, [&](std::size_t begin, std::size_t end) {
    const auto own = std::span(vectors.starts()).subspan(begin, end - begin);
    const Matrix among = gram(own, weights.size(), context, weights);
    const Matrix across =
        cross_product(own, std::span(vectors.starts()).subspan(end), weights.size(), context, weights);
    for (std::size_t i = 0; i < own.size(); ++i) {
      std::fill_n(result[begin + i], begin, 0.0F);
      standardize(among.row(i).data(), among.columns, {}, result[begin + i] + begin);
      standardize(across.row(i).data(), across.columns, {}, result[begin + i] + end);
    }
  });
  return result;
}

RoughSymmetric outer_products(const AlignedVectors<float>& vectors, std::size_t first, std::size_t length,
                              Context& context) {
  constexpr std::size_t at_once = 960;  // vectors that stay in the cache while each block of rows takes its part
  RoughSymmetric result(length, length);
  std::fill_n(result[0], length * result.stride(), 0.0F);
  for (; first < vectors.size(); first += at_once) {
    const std::size_t count = std::min(at_once, vectors.size() - first);
    context.for_blocks(length, block, [&](std::size_t begin, std::size_t end) {
      add_combinations(outer_squares(vectors, first, count, result, begin, end, 1), begin, length);
    });
  }
  return result;
}

RoughCholesky::RoughCholesky(RoughSymmetric matrix, Context& context) : rows_(std::move(matrix)) {
  const std::size_t size = rows_.size();
  for (std::size_t top = 0; top < size; top += block) {
    const std::size_t bottom = std::min(size, top + block);
    context.for_blocks(size - top, 2 * block, [&](std::size_t begin, std::size_t end) {
      add_combinations(outer_squares(rows_, 0, top, rows_, top, bottom, -1), top + begin, top + end);
    });
    for (std::size_t i = top; i < bottom; ++i) {
      add_combinations(outer_squares(rows_, top, i - top, rows_, i, i + 1, -1), top, size);
      if (!(rows_[i][i] > 0)) return;
      const double root = std::sqrt(rows_[i][i]);
      std::fill(rows_[i] + top, rows_[i] + i, 0.0F);
      standardize(rows_[i] + top, size - top, {0, 1 / root}, rows_[i] + top);
    }
  }
  exists_ = true;
}

void RoughCholesky::solve(std::span<double> values) const {
  std::vector<float> x(values.begin(), values.end());
  const auto after = [&](std::size_t i) { return std::span(rows_[i], x.size()).subspan(i + 1); };
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] /= rows_[i][i];
    axpy(-x[i], after(i), std::span(x).subspan(i + 1));
  }
  for (std::size_t i = x.size(); i-- > 0;) {
    x[i] = static_cast<float>((x[i] - dot(after(i), std::span(x).subspan(i + 1))) / rows_[i][i]);
  }
  std::copy(x.begin(), x.end(), values.begin());
}

}  // namespace winze
