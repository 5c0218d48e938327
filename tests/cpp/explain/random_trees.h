#pragma once

#include "winze/base/random.h"
#include "winze/model/tree_ensemble.h"

namespace winze {

// Numbers, then a category of 5 levels and one of 130.
inline Schema mixed_schema(std::size_t numbers) {
  Schema schema;
  for (std::size_t j = 0; j < numbers; ++j) schema.push_back({fmt::format("x{}", j)});
  for (const int levels : {5, 130}) {
    schema.push_back({fmt::format("c{}", levels), ColumnType::category});
    for (int level = 0; level < levels; ++level) schema.back().levels.push_back(fmt::format("{:03}", level));
  }
  return schema;
}

// Numbers are tenths, as the thresholds are, so that rows sit on them. A tenth of all values are missing.
inline Table random_table(const Schema& schema, std::size_t rows, Random& random) {
  std::vector<Column> columns;
  for (const ColumnSpec& spec : schema) {
    std::vector<double> values(rows);
    for (double& value : values) {
      value = spec.is_category() ? random.below(spec.levels.size()) : random.below(10) / 10.0;
      if (random.uniform() < 0.1) value = missing;
    }
    columns.emplace_back(spec, std::move(values));
  }
  return Table(std::move(columns));
}

// Splits a leaf on `column`, and returns its left child.
inline std::size_t split_leaf(Tree& tree, std::size_t leaf, const Schema& schema, std::size_t column, Random& random) {
  Node& node = tree.nodes[leaf];
  node.column = static_cast<std::int32_t>(column);
  node.left = static_cast<std::int32_t>(tree.nodes.size());
  node.right = node.left + 1;
  node.threshold = random.below(10) / 10.0;
  node.missing_left = random.below(2) == 1;
  if (schema[column].is_category()) {
    node.level_set = static_cast<std::int32_t>(tree.level_sets.size());
    tree.level_sets.push_back(all_rows(schema[column].levels.size()));
    std::erase_if(tree.level_sets.back(), [&](Row level) { return level > 0 && random.below(2) == 0; });
  }
  const double cover = node.cover;
  const double share = 0.02 + 0.96 * random.uniform();
  tree.nodes.push_back({.cover = cover * share});
  tree.nodes.push_back({.cover = cover * (1 - share)});
  return tree.nodes.size() - 2;
}

inline Tree random_tree(const Schema& schema, std::size_t splits, std::size_t width, Random& random) {
  Tree tree{.nodes = {{.cover = 1000}}, .width = width};
  while (tree.nodes.size() < 2 * splits + 1) {
    const std::size_t node = random.below(tree.nodes.size());
    if (tree.nodes[node].is_leaf()) split_leaf(tree, node, schema, random.below(schema.size()), random);
  }
  // Values repeat, so that some subtrees are constant.
  for (std::size_t i = 0; i < tree.nodes.size() * width; ++i) tree.values.push_back(random.below(4) / 3.0);
  return tree;
}

inline TreeEnsemble regressor_of(const Schema& schema, std::vector<Tree> trees) {
  return {schema, {"y"}, EnsembleKind::boosting, std::move(trees), {0.25}, Link::identity};
}

}  // namespace winze
