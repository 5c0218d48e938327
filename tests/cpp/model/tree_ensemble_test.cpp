#include <gmock/gmock.h>

#include "each_target.h"
#include "explain/random_trees.h"

namespace winze {
namespace {

Matrix plain_scores(const TreeEnsemble& model, const Table& table) {
  Matrix scores(table.rows(), model.base().size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::copy(model.base().begin(), model.base().end(), scores.row(row).begin());
    for (const Tree& tree : model.trees()) {
      std::size_t at = 0;
      for (const Node* node = tree.nodes.data(); !node->is_leaf(); node = &tree.nodes[at]) {
        at = tree.goes_left(*node, table[node->column][row]) ? node->left : node->right;
      }
      for (std::size_t k = 0; k < tree.width; ++k) scores(row, tree.first_score + k) += tree.values_at(at)[k];
    }
  }
  return scores;
}

// Up to 255 splits, batches are swept; larger trees and single rows are walked.
TEST(TreeEnsemble, EveryEngineEqualsThePlainWalk) {
  Random random{1, "engines"};
  const Schema schema = mixed_schema(3);
  const Table table = random_table(schema, 300, random);
  Context context(2);
  for (const std::size_t splits : {0, 30, 255, 256}) {
    for (const std::size_t width : {1, 3}) {
      std::vector<Tree> trees;
      for (std::size_t i = 0; i < 15; ++i) {
        trees.push_back(random_tree(schema, i == 4 ? 1 : splits, width, random));
        trees.back().first_score = width == 1 ? i % 3 : 0;
      }
      const TreeEnsemble model(schema, {"y", Task::classification, {"a", "b", "c"}}, EnsembleKind::boosting, trees,
                               {0.1, 0.2, 0.3}, Link::softmax);
      const Matrix plain = plain_scores(model, table);
      for_each_target([&] { EXPECT_EQ(model.scores(table, context), plain) << splits; });
      EXPECT_EQ(model.scores(table.slice(7, 8), context), plain_scores(model, table.slice(7, 8)));
    }
  }
}

TEST(TreeEnsemble, TakesAnyNumberOfThresholdsOnAColumn) {
  const Schema schema{{"x"}};
  std::vector<double> values{std::numeric_limits<double>::max(), missing};
  for (int value = -1; value < 300; ++value) values.push_back(value);
  const Table table({Column(schema[0], values)});
  Context context(1);
  for (const int count : {254, 255, 13'000}) {
    std::vector<Tree> trees;
    for (int i = 0; i <= 2 * count + 1; ++i) {
      const double threshold = i / 2 == count ? values[0] : std::floor(i / 2.0);
      trees.push_back({{{0, 1, 2, -1, threshold, i % 2 == 0}, {}, {}}, {0, 1.0 * i, 0.5}});
    }
    const TreeEnsemble model = regressor_of(schema, trees);
    EXPECT_EQ(model.scores(table, context), plain_scores(model, table));
    EXPECT_EQ(model.scores(table.slice(2, 9), context), plain_scores(model, table.slice(2, 9)));
  }
}

TEST(TreeEnsemble, RefusesDamagedTrees) {
  const Schema schema = mixed_schema(1);
  const Tree sound{{{0, 1, 2}, {1, 3, 4, 0}, {}, {}, {}}, {0, 1, 2, 3, 4}, {{1, 3}}};
  EXPECT_NO_THROW(regressor_of(schema, {sound}));
  const auto expect_refusal = [&](void (*damage)(Tree&), const char* message) {
    Tree tree = sound;
    damage(tree);
    EXPECT_THAT([&] { regressor_of(schema, {tree}); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  };
  expect_refusal([](Tree& tree) { tree.nodes[1].left = 0; }, "must be a later one");
  expect_refusal([](Tree& tree) { tree.nodes[1].right = 5; }, "must be a later one");
  expect_refusal([](Tree& tree) { tree.nodes[1].left = 2; }, "two parents");
  expect_refusal([](Tree& tree) { tree.nodes[1].column = -1; }, "no parent");
  expect_refusal([](Tree& tree) { tree.nodes[0].column = 3; }, "there are 3 columns");
  expect_refusal([](Tree& tree) { tree.nodes[0].threshold = missing; }, "finite threshold");
  expect_refusal([](Tree& tree) { tree.nodes[0].level_set = 0; }, "finite threshold");
  expect_refusal([](Tree& tree) { tree.nodes[1].level_set = 1; }, "no level set");
  expect_refusal([](Tree& tree) { tree.nodes[2].cover = -1; }, "cover");
  expect_refusal([](Tree& tree) { tree.level_sets[0] = {1, 5}; }, "lacks");
  expect_refusal([](Tree& tree) { tree.level_sets[0] = {3, 1}; }, "ascending");
  expect_refusal([](Tree& tree) { tree.values.pop_back(); }, "4 values");
  expect_refusal([](Tree& tree) { tree.values[4] = INFINITY; }, "not finite");
  expect_refusal([](Tree& tree) { tree.first_score = ~std::size_t{0}; }, "scores");
  expect_refusal([](Tree& tree) { tree = {}; }, "no nodes");
}

}  // namespace
}  // namespace winze
