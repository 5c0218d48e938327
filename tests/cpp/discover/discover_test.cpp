#include "winze/discover/discover.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>

#include "winze/base/random.h"
#include "winze/format/recipe_file.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

// The class shows only in b / a. There are gaps, a category and a date besides.
Dataset hidden_ratio(std::size_t rows) {
  Random random{0, "hidden ratio"};
  std::vector<std::vector<double>> values(6);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto label = static_cast<double>(random.below(2));
    const double a = std::exp(random.normal());
    const std::array drawn{a,
                           a * (1 + 0.04 * label + 0.01 * random.normal()),
                           random.below(9) == 0 ? missing : random.normal(),
                           static_cast<double>(random.below(4)),
                           1.7e9 + 3e7 * random.uniform(),
                           label};
    for (std::size_t j = 0; j < drawn.size(); ++j) values[j].push_back(drawn[j]);
  }
  const Table table({Column({"a"}, values[0]), Column({"b"}, values[1]), Column({"noise"}, values[2]),
                     Column({"kind"}, values[3]).as_category(), Column({"when", ColumnType::date}, values[4])});
  return make_dataset(table, {Column({"y"}, values[5])});
}

std::string discovered(ForModel for_model, int threads, const ScreenRunner& runner = {}) {
  DiscoveryOptions options;
  options.for_model = for_model;
  Context context(threads);
  const Recipe recipe = discover(hidden_ratio(400), options, context, runner);
  EXPECT_FALSE(recipe.features.empty());
  return recipe_to_json(recipe);
}

TEST(Discover, FindsARatioAndSavesItWhole) {
  const std::string saved = discovered(ForModel::trees, 2);
  const Recipe recipe = recipe_from_json(saved);
  EXPECT_EQ(columns_of(recipe.features.at(0).formula), (std::vector<std::size_t>{0, 1}));
  EXPECT_EQ(recipe_to_json(recipe), saved);
}

TEST(Discover, GivesTheSameBytesOnAnyThreadsAndVectorWidth) {
  for (const ForModel for_model : {ForModel::trees, ForModel::linear}) {
    const std::string saved = discovered(for_model, 1);
    hwy::SetSupportedTargetsForTest(hwy::SupportedAndGeneratedTargets().back());
    EXPECT_EQ(discovered(for_model, 7), saved);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Discover, GivesTheSameBytesThroughARunner) {
  std::size_t blocks_run = 0;
  const ScreenRunner one_by_one = [&](const std::string& job, std::size_t blocks) {
    Context elsewhere(1);
    std::vector<std::string> results;
    for (std::size_t block = 0; block < blocks; ++block, ++blocks_run)
      results.push_back(run_screen_blocks(job, std::array{block}, elsewhere).at(0));
    return results;
  };
  EXPECT_EQ(discovered(ForModel::trees, 2, one_by_one), discovered(ForModel::trees, 2));
  EXPECT_GT(blocks_run, 0);
}

TEST(Discover, ReportsOnlyItsOwnProgress) {
  std::vector<double> shares;
  // A slow listener is heard again at once, since its pause outlasts that between reports.
  Context context(1, [&](std::string_view /*stage*/, double share) {
    shares.push_back(share);
    std::this_thread::sleep_for(std::chrono::milliseconds(101));
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(301));
  discover(hidden_ratio(400), {}, context);
  EXPECT_GT(shares.size(), 5);
  EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
}

TEST(Discover, StopsWhenCancelled) {
  Context context(2);
  context.cancel();
  EXPECT_THROW(discover(hidden_ratio(100), {}, context), Interrupted);
}

}  // namespace
}  // namespace winze
