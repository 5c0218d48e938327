#include <gtest/gtest.h>

#include <algorithm>

#include "winze/base/distributions.h"
#include "winze/base/key_index.h"
#include "winze/base/linear_algebra.h"
#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/base/statistics.h"

namespace winze {
namespace {

TEST(Sort, EqualsAStableSort) {
  Random random{0, "sort"};
  for (const std::size_t count : {0, 7, 900, 20'000}) {
    std::vector<double> values(count);
    for (double& value : values) {
      const double kinds[] = {
          random.normal(), std::round(random.normal()), 1.7e9 + 1e-6 * random.uniform(), 1e300 * random.normal(), NAN,
          INFINITY};
      value = kinds[random.below(6)];
    }
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!std::isnan(values[i])) expected.push_back(i);
    }
    std::stable_sort(expected.begin(), expected.end(), [&](auto a, auto b) { return values[a] < values[b]; });
    EXPECT_EQ(sort_order(values), expected);
  }
}

TEST(Sort, RanksCountWeightsAsCopies) {
  EXPECT_EQ(ranks(std::vector{5.0, 1.0, 5.0}, std::vector{1.0, 3.0, 2.0}), (std::vector{5.0, 2.0, 5.0}));
}

TEST(Distributions, QuantilesMatchTables) {
  EXPECT_NEAR(normal_quantile(0.975), 1.959963984540054, 1e-12);
  EXPECT_NEAR(t_quantile(0.025, 4), -2.7764451051977943, 1e-10);
  EXPECT_NEAR(chi_square_tail(-2 * std::log(0.05), 2), 0.05, 1e-14);
  EXPECT_TRUE(std::isnan(t_quantile(0.9, 0)));
}

TEST(LinearAlgebra, SolvesAMatrixWorkedByHand) {
  Matrix matrix(2, 2, 1);
  EXPECT_FALSE(invert_positive_definite(matrix));
  matrix(0, 0) = matrix(1, 1) = 2;
  EXPECT_NEAR(invert_positive_definite(matrix).value_or(matrix)(0, 1), -1.0 / 3, 1e-15);
  EXPECT_NEAR(solve_positive_definite(matrix, std::vector{4.0, 5.0}).value_or(matrix.values)[1], 2, 1e-15);
  EXPECT_NEAR(log_determinant(matrix).value_or(0), std::log(3), 1e-15);
  const Eigensystem system = symmetric_eigensystem(matrix);
  EXPECT_NEAR(system.values[1], 3, 1e-14);
  EXPECT_NEAR(system.vectors(0, 0), -system.vectors(0, 1), 1e-14);
}

TEST(Sort, HighestFirstKeepsTiesInOrder) {
  const std::vector<double> values{1, -3, 2, 1, 3};
  EXPECT_EQ(highest_first(values), (std::vector<std::size_t>{4, 2, 0, 3, 1}));
  EXPECT_EQ(largest_first(values), (std::vector<std::size_t>{1, 4, 2, 0, 3}));
}

TEST(KeyIndex, NumbersKeysAsTheyFirstAppear) {
  const NumberedKeys numbered =
      number_keys(std::vector{key_bits(7), key_bits(0.0), key_bits(NAN), key_bits(-0.0), key_bits(-NAN), key_bits(8)});
  EXPECT_EQ(numbered.numbers, (std::vector<std::uint32_t>{0, 1, 2, 1, 2, 3}));
  EXPECT_EQ(numbered.firsts, (std::vector<std::uint32_t>{0, 1, 2, 5}));
}

TEST(KeyIndex, TellsApartKeysWithOneHash) {
  const std::uint64_t last_slot = ~std::uint64_t{0};
  const auto is = [](std::uint32_t key) { return [key](std::uint32_t known) { return known == key; }; };
  EXPECT_EQ(KeyIndex().find(last_slot, is(0)), KeyIndex::absent);
  KeyIndex index(8);
  for (std::uint32_t key = 0; key < 8; ++key) EXPECT_EQ(index.insert(last_slot, is(key)), key);
  EXPECT_EQ(index.find(last_slot, is(5)), 5U);
  EXPECT_EQ(index.find(last_slot, is(8)), KeyIndex::absent);
}

TEST(Statistics, LeaveOutUnknownValues) {
  const std::vector<double> values{1, NAN, 5};
  EXPECT_EQ(mean_of_known(values), 3);
  EXPECT_DOUBLE_EQ(standard_error_of_mean(values), 2);
  EXPECT_TRUE(std::isnan(sample_deviation(std::span(values).first(2))));
}

}  // namespace
}  // namespace winze
