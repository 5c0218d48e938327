#include "winze/kernels/dense.h"

#include <gtest/gtest.h>

#include "each_target.h"
#include "winze/base/random.h"
#include "winze/kernels/combinations.h"
#include "winze/kernels/moments.h"
#include "winze/kernels/standardize.h"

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
  const std::vector<double> widened(storage[0].begin(), storage[0].end());
  for (const std::size_t height : {1, 3}) {
    const std::vector<const double*> left(height, widened.data());
    std::vector<double> first_row;
    for (std::size_t k = 0; k < height; ++k) first_row.insert(first_row.end(), &plain(0, 0), &plain(1, 0));
    check_targets([&] { return cross_product(left, columns, rows, many).values; }, first_row, 1e-8);
  }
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
  for (std::size_t i = 0; i < x.size(); ++i) {
    plain[i] = 0.6 * (((y[i] + x[i] + 2 * ((x[i] - 1) * (x[i] - 1))) * x[i] - 1) * 2) - 0.8 * x[i];
  }
  const auto compute = [&] {
    std::vector<double> result = y;
    std::vector<double> other = x;
    axpy(1.0, x, result);
    add_squared_gaps(2, 1, x, result);
    add_squared_gaps(2, 1, std::vector<double>(x.size(), NAN), result);
    multiply(result, x, result);
    rescale(1, 2, result);
    rotate(0.6, 0.8, other, result);
    return result;
  };
  check_targets(compute, plain, 0);
}

template <class In, class Out>
void check_combinations(std::size_t length, std::size_t outputs, double tolerance) {
  constexpr std::size_t width = 100;
  constexpr std::size_t begin = 3;
  const std::vector<In> values = normals<In>(width * length, 0);
  const std::vector<Out> factors = normals<Out>(width * outputs, 1);
  std::vector<const In*> columns;
  std::vector<double> plain(outputs * length, 1);
  for (std::size_t j = 0; j < width; ++j) {
    columns.push_back(&values[j * length]);
    for (std::size_t k = 0; k < outputs; ++k) {
      for (std::size_t i = begin; i + 1 < length; ++i) plain[k * length + i] -= factors[k * width + j] * columns[j][i];
    }
  }
  const auto compute = [&] {
    std::vector<Out> out(plain.size(), 1);
    add_combinations({columns, factors.data(), width, 1, out.data(), length, outputs, -1}, begin, length - 1);
    return std::vector<double>(out.begin(), out.end());
  };
  check_targets(compute, plain, tolerance);
}

TEST(Dense, CombinationsMatchPlainLoops) {
  for (const auto& [length, outputs] : {std::pair(14, 3), {150, 1}, {150, 10}}) {
    check_combinations<double, double>(length, outputs, 1e-12);
    check_combinations<float, double>(length, outputs, 1e-12);
    check_combinations<float, float>(length, outputs, 1e-4);
  }
}

TEST(Dense, StandardizingFillsWhatDoesNotFit) {
  std::vector<double> x = normals<double>(37, 0);
  std::vector<double> plain(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) plain[i] = static_cast<float>((x[i] - 1) * 3);
  x[2] = NAN;
  x[9] = -1e300;
  x[36] = INFINITY;
  plain[2] = plain[9] = plain[36] = 7;
  const auto compute = [&] {
    std::vector<float> narrow(x.size());
    std::vector<double> wide(x.size());
    standardize(x.data(), x.size(), {1, 3, 7}, narrow.data());
    standardize(narrow.data(), x.size(), {}, wide.data());
    return wide;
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
      const double x = values[row * width + j] - origins[j];
      const double terms[] = {1, x, x * x, added.y, added.y * added.y, x * added.y};
      for (std::size_t s = 0; s < 6 && std::isfinite(x); ++s) plain[s * width + j] += added.weight * terms[s];
    }
  }
  const auto compute = [&] {
    std::vector<double> sums(plain.size());
    add_moments(rows, false, origins, true, sums.data());
    return sums;
  };
  check_targets(compute, plain, 1e-10);
}

}  // namespace
}  // namespace winze
