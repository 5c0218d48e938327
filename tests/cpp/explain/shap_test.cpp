#include "winze/explain/shap.h"

#include <gtest/gtest.h>

#include <bit>

#include "each_target.h"
#include "random_trees.h"

namespace winze {
namespace {

double expectation(const Tree& tree, std::size_t at, std::size_t value, const Table& table, std::size_t row,
                   unsigned known) {
  const Node& node = tree.nodes[at];
  if (node.is_leaf()) return tree.values_at(at)[value];
  const auto below = [&](std::size_t child) { return expectation(tree, child, value, table, row, known); };
  if ((known >> node.column & 1) != 0)
    return below(tree.goes_left(node, table[node.column][row]) ? node.left : node.right);
  return (tree.nodes[node.left].cover * below(node.left) + tree.nodes[node.right].cover * below(node.right)) /
         node.cover;
}

std::vector<double> enumerated(const TreeEnsemble& model, const Table& table, std::size_t row, std::size_t score) {
  const std::size_t count = table.width();
  std::vector<double> worth(std::size_t{1} << count);
  for (unsigned known = 0; known < worth.size(); ++known) {
    for (const Tree& tree : model.trees()) {
      if (score < tree.first_score || score >= tree.first_score + tree.width) continue;
      worth[known] += expectation(tree, 0, score - tree.first_score, table, row, known);
    }
  }
  std::vector<double> values(count);
  for (unsigned known = 0; known + 1 < worth.size(); ++known) {
    const int size = std::popcount(known);
    const double weight = std::tgamma(size + 1) * std::tgamma(count - size) / std::tgamma(count + 1);
    for (std::size_t j = 0; j < count; ++j) values[j] += weight * (worth[known | 1U << j] - worth[known]);
  }
  return values;
}

void expect_shapley_values(const TreeEnsemble& model, const Table& table) {
  Context context(1);
  const TreeShap explainer(model, context);
  const ShapValues first = explainer.explain(table, context);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t score = 0; score < first.base.size(); ++score) {
      const std::vector<double> exact = enumerated(model, table, row, score);
      for (std::size_t j = 0; j < exact.size(); ++j) EXPECT_NEAR(first.at(row, j, score), exact[j], 1e-12);
    }
  }
}

double worst_sum_error(const TreeEnsemble& model, const Table& table) {
  Context context(1);
  const ShapValues shap = TreeShap(model, context).explain(table, context);
  const Matrix scores = model.scores(table, context);
  double worst = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    double sum = shap.base[0];
    for (const double value : shap.values.row(row)) sum += value;
    EXPECT_TRUE(std::isfinite(sum));
    worst = std::max(worst, std::abs(sum - scores(row, 0)));
  }
  return worst;
}

TEST(TreeShap, EqualsShapleyValuesByEnumeration) {
  Random random(1, "test");
  const Schema schema = mixed_schema(5);
  std::vector<Tree> trees;
  for (const std::size_t splits : {0, 1, 2, 5, 12, 40}) trees.push_back(random_tree(schema, splits, 1, random));
  const TreeEnsemble model = regressor_of(schema, trees);
  expect_shapley_values(model, random_table(schema, 41, random));
  EXPECT_LT(worst_sum_error(model, random_table(schema, 100, random)), 1e-12);
}

TEST(TreeShap, ExplainsEachClass) {
  Random random(2, "test");
  const Schema schema = mixed_schema(3);
  const Table table = random_table(schema, 9, random);
  Tree one_class = random_tree(schema, 9, 1, random);
  one_class.first_score = 2;
  expect_shapley_values({schema,
                         {"y", Task::classification, {"a", "b", "c"}},
                         EnsembleKind::boosting,
                         {random_tree(schema, 15, 3, random), one_class},
                         {0, 0, 0},
                         Link::softmax},
                        table);
  Tree shares = random_tree(schema, 15, 2, random);
  for (std::size_t i = 0; i < shares.values.size(); i += 2) shares.values[i] = 1 - shares.values[i + 1];
  expect_shapley_values(
      {schema, {"y", Task::classification, {"a", "b"}}, EnsembleKind::tree, {shares}, {0, 0}, Link::identity}, table);
}

TEST(TreeShap, SumsToThePredictionAtDepth150) {
  for (const std::size_t columns : {3, 40, 150}) {
    Random random(columns, "test");
    const Schema schema = mixed_schema(columns);
    Tree chain{.nodes = {{.cover = 1000}}};
    for (std::size_t depth = 0, leaf = 0; depth < 150; ++depth) {
      const std::size_t left = split_leaf(chain, leaf, schema, depth % columns, random);
      chain.nodes[leaf].threshold = depth % 50 == 49 ? 0.5 : 1;  // so that rows get to the bottom
      chain.nodes[leaf].missing_left = true;
      leaf = left;
    }
    for (std::size_t i = 0; i < chain.nodes.size(); ++i) chain.values.push_back(100 * random.normal());
    EXPECT_LT(worst_sum_error(regressor_of(schema, {chain}), random_table(schema, 64, random)), 1e-9) << columns;
  }
}

TEST(TreeShap, GivesTheSameBytesAloneInABatchOnAnyThreadsAndAnyProcessor) {
  Random random(3, "test");
  const Schema schema = mixed_schema(30);
  std::vector<Tree> trees;
  for (std::size_t t = 0; t < 200; ++t) trees.push_back(random_tree(schema, t % 10 == 0 ? 2500 : t % 40, 1, random));
  const Table table = random_table(schema, 70, random);
  Context context(1);
  const TreeShap explainer(regressor_of(schema, trees), context);
  const Matrix expected = explainer.explain(table, context).values;
  int threads = 2;
  for_each_target([&] {
    Context threaded(threads = 9 - threads);
    for (const std::size_t rows : {1, 3, 70}) {
      const Matrix values = explainer.explain(table.slice(0, rows), threaded).values;
      EXPECT_TRUE(std::equal(values.values.begin(), values.values.end(), expected.values.begin())) << rows << " rows";
    }
  });
}

}  // namespace
}  // namespace winze
