#include "winze/model/link.h"

#include <algorithm>
#include <utility>

#include "winze/data/dataset.h"
#include "winze/kernels/losses.h"

namespace winze {

Matrix transposed(Matrix matrix) {
  if (matrix.rows == 1 || matrix.columns == 1) {
    std::swap(matrix.rows, matrix.columns);
    return matrix;
  }
  Matrix out(matrix.columns, matrix.rows);
  constexpr std::size_t tile = 64;
  for (std::size_t first = 0; first < matrix.columns; first += tile) {
    for (std::size_t i = 0; i < matrix.rows; ++i) {
      for (std::size_t j = first; j < std::min(first + tile, matrix.columns); ++j) out(j, i) = matrix(i, j);
    }
  }
  return out;
}

Link link_for(const TargetSpec& target) {
  if (!target.is_classification()) return Link::identity;
  return target.scores() == 1 ? Link::logistic : Link::softmax;
}

Matrix apply_link(Link link, Matrix scores) {
  if (link == Link::identity) return scores;
  const std::size_t rows = scores.rows;
  scores = transposed(std::move(scores));
  to_probabilities({scores.values.data(), rows, scores.rows, rows}, scores.values.data());
  if (link == Link::softmax) return transposed(std::move(scores));
  Matrix both(rows, 2);
  for (std::size_t row = 0; row < rows; ++row) {
    both(row, 0) = 1 - scores.values[row];
    both(row, 1) = scores.values[row];
  }
  return both;
}

}  // namespace winze
