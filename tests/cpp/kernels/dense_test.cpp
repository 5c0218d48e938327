#include "winze/kernels/dense.h"

#include <gtest/gtest.h>

#include "each_target.h"
#include "winze/base/random.h"
#include "winze/kernels/moments.h"

namespace winze {
namespace {

template <class T>
std::vector<T> normals(std::size_t count, std::uint64_t item) {
  Random random{1, "dense", item};
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.normal());
  return values;
}

// Every target must give the same bytes, near those of the plain loop.
void check_targets(FunctionRef<std::vector<double>()> compute, const std::vector<double>& plain, double tolerance) {
  const std::vector<double> first = compute();
  ASSERT_EQ(first.size(), plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i) ASSERT_NEAR(first[i], plain[i], tolerance) << i;
  for_each_target([&] { EXPECT_EQ(compute(), first); });
}

template <class T>
void check_products(std::size_t rows, std::size_t width, double tolerance) {
  const std::vector<T> weights = normals<T>(rows, 999);
  std::vector<std::vector<T>> storage;
  std::vector<const T*> columns;
  for (std::size_t j = 0; j < width; ++j) columns.push_back(storage.emplace_back(normals<T>(rows, j)).data());
  Matrix plain(width, width);
  Matrix weighted(width, width);
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t row = 0; row < rows; ++row) {
        plain(i, j) += static_cast<double>(columns[i][row]) * columns[j][row];
        weighted(i, j) += static_cast<double>(columns[i][row]) * columns[j][row] * weights[row];
      }
    }
  }
  Context one(1);
  Context many(7);
  check_targets([&] { return gram(columns, rows, one).values; }, plain.values, tolerance);
  check_targets([&] { return cross_product(columns, columns, rows, one, weights).values; }, weighted.values, tolerance);
  check_targets([&] { return std::vector{dot(storage[0], storage[1])}; }, {plain(0, 1)}, tolerance);
  EXPECT_EQ(gram(columns, rows, one, weights), gram(columns, rows, many, weights));
}

TEST(Dense, ProductsMatchPlainLoops) {
  for (const auto& [rows, width] : {std::pair(3, 2), {77, 70}, {40'001, 6}}) {
    check_products<double>(rows, width, 1e-8);
    check_products<float>(rows, width, 1e-2);
  }
}

TEST(Dense, ValueByValueStepsMatchPlainLoops) {
  const std::vector<double> x = normals<double>(37, 0);
  const std::vector<double> y = normals<double>(37, 1);
  std::vector<double> plain(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) plain[i] = 0.6 * (((y[i] + x[i] + 2 * x[i]) * x[i] - 1) * 2) - 0.8 * x[i];
  const auto compute = [&] {
    std::vector<double> result = y;
    std::vector<double> other = x;
    axpy(1.0, x, result);
    const double factor = 2;
    add_combination(std::vector{x.data()}, &factor, 0, x.size(), result.data());
    multiply(result, x, result);
    rescale(1, 2, result);
    rotate(0.6, 0.8, other, result);
    return result;
  };
  check_targets(compute, plain, 0);
}

TEST(Dense, IntegerDotDoesNotOverflow) {
  const std::vector<std::int8_t> x(20'003, -127);
  const std::vector<std::int16_t> y(x.size(), 2047);
  check_targets([&] { return std::vector{static_cast<double>(dot(x, y))}; }, {-127.0 * 2047 * 20'003}, 0);
}

TEST(Moments, SkipWhatIsNotFinite) {
  constexpr std::size_t width = 45;
  std::vector<double> values = normals<double>(41 * width, 0);
  values[20 * width + 11] = NAN;  // the first rows have no gap
  values[22 * width + 44] = NAN;
  values[35 * width + 30] = INFINITY;
  const std::vector<double> origins = normals<double>(width, 1);
  std::vector<MomentRow> rows;
  std::vector<double> plain(6 * width);
  for (std::size_t row = 0; row < 41; ++row) {
    const auto& added = rows.emplace_back(MomentRow{&values[row * width], 1.0 + row % 3, 0.1 * row});
    for (std::size_t j = 0; j < width; ++j) {
      const double x = added.values[j] - origins[j];
      const double terms[] = {1, x, x * x, added.y, added.y * added.y, x * added.y};
      for (std::size_t s = 0; s < 6 && std::isfinite(x); ++s) plain[s * width + j] += added.weight * terms[s];
    }
  }
  const auto compute = [&] {
    std::vector<double> sums(plain.size());
    add_moments(rows, origins, true, sums.data());
    return sums;
  };
  check_targets(compute, plain, 1e-10);
}

}  // namespace
}  // namespace winze
