#include "winze/learn/covariances.h"

#include <algorithm>

#include "winze/base/statistics.h"
#include "winze/data/read_columns.h"
#include "winze/kernels/dense.h"
#include "winze/learn/aligned_vectors.h"
#include "winze/learn/read_scaled.h"

namespace winze {
namespace {

constexpr std::size_t block = 512;  // rows, and so a page of each column

// Where a block lies. The columns of a row-major array share its pages out.
void find_pages(const Table& table, std::size_t row, std::span<const void*> pages) {
  for (std::size_t j = 0; j < table.width(); ++j) {
    const ColumnView& view = table[j].view();
    pages[j] = address(view, std::min(table.rows() - 1, row + (view.stride == 1 ? 0 : j * block / table.width())));
  }
}

}  // namespace

std::optional<Covariances> streamed_covariances(const Table& table, std::span<const double> weights, Context& context) {
  const std::size_t width = table.width();
  // Measuring from the first row keeps the digits of Unix times, and a constant's variance at exactly 0.
  std::vector<Scaling> origins;
  for (const Column& column : table.columns()) origins.push_back({column[0], 1, missing});

  const std::size_t runs = std::clamp<std::size_t>(table.rows() / (8 * block), 1, 16);
  std::vector<Matrix> sums(runs, Matrix(width + 1, width + 1));
  context.for_each(runs, [&](std::size_t run) {
    AlignedVectors<double> values(width + 1, block);
    std::fill_n(values[width], block, 1.0);
    std::vector<const void*> next(width + 1, values[width]);
    const std::size_t end = table.rows() * (run + 1) / runs;
    for (std::size_t row = table.rows() * run / runs; row < end && all_finite(sums[run].row(width)); row += block) {
      const std::size_t count = std::min(block, end - row);
      read_scaled(table.columns(), origins.data(), row, row + count, values[0], values.stride());
      find_pages(table, row + count, next);
      const Matrix part =
          gram(values.starts(), count, context, weights.empty() ? weights : weights.subspan(row, count), next);
      axpy(1.0, part.values, sums[run].values);
    }
  });
  Matrix& total = sums[0];
  for (std::size_t run = 1; run < runs; ++run) axpy(1.0, sums[run].values, total.values);
  if (!all_finite(total.values)) return std::nullopt;

  Covariances result{std::vector<double>(width), Matrix(width, width), total(width, width)};
  rescale(0, 1 / result.total_weight, total.values);
  for (std::size_t i = 0; i < width; ++i) {
    result.means[i] = origins[i].mean + total(width, i);
    for (std::size_t j = 0; j <= i; ++j) {
      result.values(i, j) = result.values(j, i) = total(i, j) - total(width, i) * total(width, j);
    }
  }
  return result;
}

}  // namespace winze
