#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace winze {

// Row-major results, such as a probability for each row and class.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> values;

  Matrix() = default;
  Matrix(std::size_t row_count, std::size_t column_count, double fill = 0)
      : rows(row_count), columns(column_count), values(row_count * column_count, fill) {}
  static Matrix repeating(std::span<const double> row, std::size_t count);

  double& operator()(std::size_t i, std::size_t j) { return values[i * columns + j]; }
  double operator()(std::size_t i, std::size_t j) const { return values[i * columns + j]; }
  std::span<double> row(std::size_t i) { return {values.data() + i * columns, columns}; }
  std::span<const double> row(std::size_t i) const { return {values.data() + i * columns, columns}; }
  std::vector<double> column(std::size_t j) const;
  Matrix take(std::span<const std::uint32_t> chosen_rows) const;
  bool operator==(const Matrix&) const = default;
};

}  // namespace winze
