#include "winze/base/matrix.h"

namespace winze {

Matrix Matrix::repeating(std::span<const double> row, std::size_t count) {
  Matrix matrix(count, row.size());
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < row.size(); ++j) matrix(i, j) = row[j];
  }
  return matrix;
}

std::vector<double> Matrix::column(std::size_t j) const {
  std::vector<double> copy(rows);
  for (std::size_t i = 0; i < rows; ++i) copy[i] = (*this)(i, j);
  return copy;
}

Matrix Matrix::take(std::span<const std::uint32_t> chosen_rows) const {
  Matrix taken(chosen_rows.size(), columns);
  for (std::size_t i = 0; i < taken.rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) taken(i, j) = (*this)(chosen_rows[i], j);
  }
  return taken;
}

}  // namespace winze
