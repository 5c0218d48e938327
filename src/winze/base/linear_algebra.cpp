#include "winze/base/linear_algebra.h"

// Eigen sizes its blocks, and so orders its sums, by the processor's caches unless it is told not to look.
#define EIGEN_NO_CPUID
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace winze {
namespace {

// Eigen is column-major, so this is the transpose: the same thing for a symmetric matrix.
Eigen::MatrixXd to_eigen(const Matrix& matrix) {
  const auto size = static_cast<Eigen::Index>(matrix.rows);
  return Eigen::Map<const Eigen::MatrixXd>(matrix.values.data(), size, size);
}

Matrix transposed(const Eigen::MatrixXd& matrix) {
  Matrix result(matrix.cols(), matrix.rows());
  std::copy_n(matrix.data(), matrix.size(), result.values.begin());
  return result;
}

std::optional<Eigen::LLT<Eigen::MatrixXd>> factorize(const Matrix& matrix) {
  Eigen::LLT<Eigen::MatrixXd> factor(to_eigen(matrix));
  if (factor.info() != Eigen::Success || !factor.matrixLLT().diagonal().allFinite()) return std::nullopt;
  return factor;
}

}  // namespace

std::optional<std::vector<double>> solve_positive_definite(const Matrix& matrix, std::span<const double> right) {
  const auto factor = factorize(matrix);
  if (!factor) return std::nullopt;
  Eigen::MatrixXd solution =
      Eigen::Map<const Eigen::MatrixXd>(right.data(), static_cast<Eigen::Index>(right.size()), 1);
  factor->solveInPlace(solution);
  return transposed(solution).values;
}

std::optional<Matrix> invert_positive_definite(const Matrix& matrix) {
  const auto factor = factorize(matrix);
  if (!factor) return std::nullopt;
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(factor->rows(), factor->rows());
  factor->solveInPlace(inverse);
  return transposed(inverse);
}

std::optional<double> log_determinant(const Matrix& matrix) {
  const auto factor = factorize(matrix);
  if (!factor) return std::nullopt;
  double total = 0;
  for (Eigen::Index i = 0; i < factor->rows(); ++i) total += 2 * std::log(factor->matrixLLT()(i, i));
  return total;
}

Eigensystem symmetric_eigensystem(const Matrix& matrix) {
  if (matrix.rows == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(to_eigen(matrix));
  const double* values = solver.eigenvalues().data();
  return {{values, values + matrix.rows}, transposed(solver.eigenvectors())};
}

}  // namespace winze
