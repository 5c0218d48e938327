#include "winze/learn/cholesky.h"

#include <algorithm>
#include <cmath>

#include "winze/kernels/dense.h"

namespace winze {

void GrowingCholesky::solve_transposed(std::span<double> values) const {
  for (std::size_t i = 0; i < size(); ++i) {
    values[i] /= rows_[i][0];
    if (values[i] != 0) axpy(-values[i], std::span(rows_[i]).subspan(1), values.subspan(i + 1));
  }
}

void GrowingCholesky::append(std::vector<double> column) {
  const double jitter = column.back() > 0 ? 1e-11 * column.back() : 1;
  const std::span<double> above(column.data(), size());
  solve_transposed(above);
  for (std::size_t i = 0; i < size(); ++i) rows_[i].push_back(above[i]);
  rows_.push_back({std::sqrt(std::max(column.back() - dot(above, above), 0.0) + jitter)});
}

void GrowingCholesky::remove(std::size_t position) {
  std::vector<double> spare = std::move(rows_[position]);
  rows_.erase(rows_.begin() + position);
  for (std::size_t i = 0; i < position; ++i) rows_[i].erase(rows_[i].begin() + (position - i));
  for (std::size_t i = position; i < size(); ++i) {
    const std::span<double> rest = std::span(spare).subspan(i - position + 1);
    const double length = std::sqrt(rows_[i][0] * rows_[i][0] + rest[0] * rest[0]);
    rotate(rows_[i][0] / length, rest[0] / length, rows_[i], rest);
  }
}

std::vector<double> GrowingCholesky::solve(std::vector<double> right) const {
  solve_transposed(right);
  for (std::size_t i = size(); i-- > 0;) {
    right[i] = (right[i] - dot(std::span(rows_[i]).subspan(1), std::span(right).subspan(i + 1))) / rows_[i][0];
  }
  return right;
}

}  // namespace winze
