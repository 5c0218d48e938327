#include "winze/learn/covariances.h"

#include <algorithm>

#include "winze/base/statistics.h"
#include "winze/data/read_columns.h"
#include "winze/kernels/dense.h"

namespace winze {

std::optional<Covariances> streamed_covariances(const Table& table, std::span<const double> weights, Context& context) {
  constexpr std::size_t block = 1024;
  const std::size_t width = table.width();
  // Measuring from the first row keeps the digits of Unix times, and a constant's variance at exactly 0.
  std::vector<double> origins(width);
  read_columns(table.columns(), 0, 1, origins.data(), 1);

  const std::size_t runs = std::clamp<std::size_t>(table.rows() / (4 * block), 1, 16);
  std::vector<Matrix> sums(runs, Matrix(width + 1, width + 1));
  context.for_each(runs, [&](std::size_t run) {
    Matrix values(width + 1, block + 8, 1.0);  // the last row stays all ones
    std::vector<const double*> columns;
    for (std::size_t j = 0; j <= width; ++j) columns.push_back(values.row(j).data());
    const std::size_t end = table.rows() * (run + 1) / runs;
    for (std::size_t row = table.rows() * run / runs; row < end && all_finite(sums[run].row(width)); row += block) {
      const std::size_t count = std::min(block, end - row);
      read_columns(table.columns(), row, row + count, values.values.data(), values.columns);
      for (std::size_t j = 0; j < width; ++j) rescale(origins[j], 1, values.row(j).first(count));
      const Matrix part = gram(columns, count, context, weights.empty() ? weights : weights.subspan(row, count));
      axpy(1.0, part.values, sums[run].values);
    }
  });
  Matrix& total = sums[0];
  for (std::size_t run = 1; run < runs; ++run) axpy(1.0, sums[run].values, total.values);
  if (!all_finite(total.values)) return std::nullopt;

  Covariances result{std::move(origins), Matrix(width, width), total(width, width)};
  rescale(0, 1 / result.total_weight, total.values);
  for (std::size_t i = 0; i < width; ++i) {
    result.means[i] += total(width, i);
    for (std::size_t j = 0; j <= i; ++j) {
      result.values(i, j) = result.values(j, i) = total(i, j) - total(width, i) * total(width, j);
    }
  }
  return result;
}

}  // namespace winze
