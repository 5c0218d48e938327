#include "winze/model/tree_ensemble.h"

#include <mutex>
#include <optional>

#include "winze/base/statistics.h"
#include "winze/model/tree_sweep.h"
#include "winze/model/tree_walk.h"

namespace winze {
namespace {

void check_split(const Tree& tree, const Node& node, const Schema& schema, std::size_t number) {
  require(node.column < std::ssize(schema), "tree {} splits on column {}, but there are {} columns", number,
          node.column, schema.size());
  const ColumnSpec& column = schema[node.column];
  if (!column.is_category()) {
    require(node.level_set < 0 && std::isfinite(node.threshold), R"(tree {} needs a finite threshold on column "{}")",
            number, column.name);
    return;
  }
  require(node.level_set >= 0 && node.level_set < std::ssize(tree.level_sets),
          R"(tree {} has no level set {} for its split on column "{}")", number, node.level_set, column.name);
  const std::vector<std::uint32_t>& levels = tree.level_sets[node.level_set];
  require(levels.empty() || levels.back() < column.levels.size(), R"(tree {} names a level that column "{}" lacks)",
          number, column.name);
}

void check_tree(const Tree& tree, const Schema& schema, std::size_t scores, std::size_t number) {
  const std::size_t count = tree.nodes.size();
  require(count > 0, "tree {} has no nodes", number);
  require(tree.width > 0 && tree.width <= scores && tree.first_score <= scores - tree.width,
          "tree {} adds to scores that the model does not have", number);
  require(tree.values.size() == count * tree.width, "tree {} has {} values for {} nodes of {} each", number,
          tree.values.size(), count, tree.width);
  require(all_finite(tree.values), "tree {} has a value that is not finite", number);
  for (const std::vector<std::uint32_t>& levels : tree.level_sets) {
    require(std::adjacent_find(levels.begin(), levels.end(), std::greater_equal<>()) == levels.end(),
            "tree {} has a level set that is not in ascending order", number);
  }
  std::vector<char> has_parent(count);
  for (std::int32_t index = 0; index < std::ssize(tree.nodes); ++index) {
    const Node& node = tree.nodes[index];
    require(index == 0 || has_parent[index] != 0, "node {} of tree {} has no parent", index, number);
    require(node.cover >= 0 && std::isfinite(node.cover), "node {} of tree {} has a cover of {}", index, number,
            node.cover);
    if (node.is_leaf()) continue;
    check_split(tree, node, schema, number);
    for (const std::int32_t child : {node.left, node.right}) {
      require(child > index && child < std::ssize(tree.nodes),
              "node {} of tree {} has child {}, which must be a later one of its {} nodes", index, number, child,
              count);
      require(has_parent[child] == 0, "node {} of tree {} has two parents", child, number);
      has_parent[child] = 1;
    }
  }
}

}  // namespace

struct TreeEnsemble::Engines {
  std::once_flag sweep_tried;
  std::once_flag walk_made;
  std::optional<TreeSweep> sweep;
  std::optional<TreeWalk> walk;
};

TreeEnsemble::TreeEnsemble(Schema schema, TargetSpec target, EnsembleKind kind, std::vector<Tree> trees,
                           std::vector<double> base, Link link)
    : Model(std::move(schema), std::move(target)),
      kind_(kind),
      trees_(std::move(trees)),
      base_(std::move(base)),
      link_(link),
      engines_(std::make_shared<Engines>()) {
  const std::size_t outputs = this->target().outputs();
  require(link_ == Link::identity || (link_ == Link::logistic ? outputs == 2 : outputs >= 2),
          "the model's link does not suit its target");
  const std::size_t scores = link_ == Link::logistic ? 1 : outputs;
  require(scores > 0 && base_.size() == scores, "the model has {} base scores; it needs {}", base_.size(), scores);
  require(all_finite(base_), "the model has a base score that is not finite");
  require(kind_ != EnsembleKind::tree || trees_.size() == 1, "a single tree's model has {} trees", trees_.size());
  for (std::size_t i = 0; i < trees_.size(); ++i) check_tree(trees_[i], this->schema(), scores, i);
}

Matrix TreeEnsemble::scores(const Table& table, Context& context) const {
  constexpr std::size_t rows_worth_sweeping = 12;
  require(table.width() == schema().size(), "the model takes {} columns; got {}", schema().size(), table.width());
  Matrix scores = Matrix::repeating(base_, table.rows());
  Engines& engines = *engines_;
  if (table.rows() >= rows_worth_sweeping) {
    std::call_once(engines.sweep_tried, [&] { engines.sweep = TreeSweep::make(trees_, schema()); });
    if (engines.sweep) {
      engines.sweep->add_scores(table, scores, context);
      return scores;
    }
  }
  std::call_once(engines.walk_made, [&] { engines.walk.emplace(trees_, table.width()); });
  engines.walk->add_scores(trees_, table, scores, context);
  return scores;
}

Matrix TreeEnsemble::predict_conformed(const Table& table, Context& context) const {
  return apply_link(link_, scores(table, context));
}

}  // namespace winze
