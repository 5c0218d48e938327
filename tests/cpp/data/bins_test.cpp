#include "winze/data/bins.h"

#include <gmock/gmock.h>

#include "winze/base/random.h"

namespace winze {
namespace {

using testing::ElementsAre;

std::vector<std::size_t> sizes_of(const BinnedColumn& column) {
  std::vector<std::size_t> sizes(column.bins());
  for (std::size_t row = 0; row < column.size(); ++row) ++sizes[column[row]];
  return sizes;
}

TEST(Bins, FewValuesHaveABinEach) {
  const BinnedColumn column = bin_column(Column({"x"}, {3, missing, 1, -0.0, 0, 3, INFINITY}), {}, 255);
  EXPECT_THAT(column.binning().edges, ElementsAre(0.5, 2));
  EXPECT_THAT(sizes_of(column), ElementsAre(2, 2, 1, 2));
  EXPECT_EQ(column.binning().threshold(1, 3), 1.5);
  EXPECT_EQ(column.binning().last_bin_within(1.5), 2);
}

TEST(Bins, NeighbouringAndHugeValuesStayApart) {
  const double huge = std::numeric_limits<double>::max();
  const Column column({"x"}, {-huge, 1, std::nextafter(1, 2), std::nextafter(huge, 0), huge});
  EXPECT_THAT(sizes_of(bin_column(column, {}, 255)), ElementsAre(0, 1, 1, 1, 1, 1));
}

TEST(Bins, APileDoesNotCrowdOutTheOtherValues) {
  std::vector<double> values(900, 0);
  for (int i = 1; i <= 100; ++i) values.push_back(i);
  EXPECT_THAT(sizes_of(bin_column(Column({"x"}, values), {}, 5)), ElementsAre(0, 900, 25, 25, 25, 25));
}

TEST(Bins, WholeWeightsAreRepeatedRows) {
  Random random{1, "weights"};
  std::vector<double> values, weights, repeated;
  for (int row = 0; row < 1'000; ++row) {
    values.push_back(random.normal());
    weights.push_back(1.0 + random.below(row % 100 == 0 ? 300 : 4));
    repeated.insert(repeated.end(), static_cast<std::size_t>(weights.back()), values.back());
  }
  const BinnedColumn weighted = bin_column(Column({"x"}, values), weights, 64);
  EXPECT_GT(weighted.bins(), 56);
  EXPECT_EQ(weighted.binning().edges, bin_column(Column({"x"}, repeated), {}, 64).binning().edges);
}

TEST(Bins, RareAndSurplusLevelsShareTheLastBin) {
  ColumnSpec spec{"city", ColumnType::category};
  std::vector<double> values;
  for (int level = 0; level < 1'000; ++level) {
    spec.levels.push_back(fmt::format("{:04}", level));
    values.insert(values.end(), level < 300 ? 5 + level : 1, level);
  }
  const Column column(spec, values);
  const BinnedColumn narrow = bin_column(column, {}, narrow_bins);
  EXPECT_EQ(narrow.bins(), 256);
  EXPECT_EQ(narrow.binning().levels.front(), 299);
  EXPECT_EQ(narrow[0], 255);
  const BinnedColumn wide = bin_column(column, {}, wide_bins);
  EXPECT_EQ(wide.bins(), 302);
  EXPECT_EQ(sizes_of(wide).back(), 700);
}

TEST(Bins, ALongRowMajorArrayIsReadInPlace) {
  constexpr std::size_t rows = 40'000;
  std::vector<float> array(2 * rows);
  for (std::size_t row = 0; row < rows; ++row) array[2 * row + 1] = static_cast<float>(row);
  const Column view(std::make_shared<const ColumnSpec>(ColumnSpec{"x"}), ColumnView{&array[1], rows, 2, true});
  const std::vector<std::size_t> sizes = sizes_of(bin_column(view, {}, 4));
  ASSERT_EQ(sizes.size(), 5);
  for (std::size_t bin = 1; bin < sizes.size(); ++bin) EXPECT_NEAR(sizes[bin], 10'000, 5);
}

}  // namespace
}  // namespace winze
