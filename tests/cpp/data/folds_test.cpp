#include "winze/data/folds.h"
#include "winze/data/units.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "winze/base/random.h"

namespace winze {
namespace {

// Each of `distinct` rows stands `copies` times; one row in ten is of the second class.
Dataset repeated_rows(std::size_t distinct, std::size_t copies) {
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t row = 0; row < distinct * copies; ++row) {
    x.push_back(Random{row % distinct, "value"}.uniform());
    y.push_back(row % distinct % 10 == 0 ? 1 : 0);
  }
  return make_dataset(Table({Column({"x"}, x), Column({"backwards"}, {x.rbegin(), x.rend()})}), {Column({"y"}, y)});
}

template <class Key>
void expect_apart(const Fold& fold, const Key& key_of) {
  std::set<double> trained;
  for (const Row row : fold.train) trained.insert(key_of(row));
  for (const Row row : fold.test) ASSERT_FALSE(trained.contains(key_of(row))) << row;
}

TEST(Folds, TestEachRowOnceAndKeepClassesEven) {
  const Dataset data = repeated_rows(200, 1);
  Rows tested;
  for (const Fold& fold : make_folds(data, 5, 0)) {
    EXPECT_EQ(fold.train.size() + fold.test.size(), 200);
    EXPECT_EQ(std::count_if(fold.test.begin(), fold.test.end(), [&](Row row) { return data.y[row] == 1; }), 4);
    tested.insert(tested.end(), fold.test.begin(), fold.test.end());
  }
  EXPECT_THAT(tested, testing::UnorderedElementsAreArray(all_rows(200)));
}

TEST(Folds, KeepCopiesOfARowTogether) {
  const Dataset data = repeated_rows(100, 4);
  for (const Fold& fold : make_folds(data, 4, 1)) expect_apart(fold, [&](Row row) { return data.table[0][row]; });
}

TEST(Folds, PartRowsThatAreAlikeByChance) {
  for (const int values : {3, 200}) {
    std::vector<double> x;
    x.reserve(6'000);
    for (int row = 0; row < 6'000; ++row) x.push_back(row % values);
    const Dataset data = make_dataset(Table({Column({"x"}, x)}), {Column({"y"}, x)});
    EXPECT_EQ(inseparable_units(data), all_rows(6'000));
  }
}

TEST(Folds, NeitherSplitAGroupNorTrainOnTheFuture) {
  Dataset data = repeated_rows(400, 1);
  for (std::uint32_t row = 0; row < data.rows(); ++row) data.groups.push_back(row % 57);
  const auto group = [&](Row row) { return data.groups[row]; };
  for (const Fold& fold : make_folds(data, 4, 0)) expect_apart(fold, group);
  for (std::size_t row = 0; row < data.rows(); ++row) data.time.push_back(static_cast<double>(row * 7 % 50));
  for (const Fold& fold : make_folds(data, 4, 0)) {
    expect_apart(fold, group);
    const auto earlier = [&](Row a, Row b) { return data.time[a] < data.time[b]; };
    EXPECT_TRUE(earlier(*std::max_element(fold.train.begin(), fold.train.end(), earlier),
                        *std::min_element(fold.test.begin(), fold.test.end(), earlier)));
  }
}

TEST(Folds, RefuseOneGroup) {
  Dataset data = repeated_rows(50, 1);
  data.groups.assign(50, 0);
  EXPECT_THAT([&] { make_folds(data, 3, 0); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("too few groups")));
}

}  // namespace
}  // namespace winze
