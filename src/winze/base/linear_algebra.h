#pragma once

#include <optional>

#include "winze/base/matrix.h"

// Factorisations of symmetric matrices. Those that need a positive definite one give nothing for any other.
namespace winze {

// x with `matrix` x = `right`.
std::optional<std::vector<double>> solve_positive_definite(const Matrix& matrix, std::span<const double> right);

std::optional<Matrix> invert_positive_definite(const Matrix& matrix);

std::optional<double> log_determinant(const Matrix& matrix);

struct Eigensystem {
  std::vector<double> values;  // ascending
  Matrix vectors;              // row i, of unit length, belongs to values[i]
};

Eigensystem symmetric_eigensystem(const Matrix& matrix);

}  // namespace winze
