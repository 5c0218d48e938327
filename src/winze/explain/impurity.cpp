#include "winze/explain/impurity.h"

#include <numeric>

#include "winze/explain/node_means.h"
#include "winze/learn/bags.h"
#include "winze/learn/split_gains.h"

namespace winze {
namespace {

// What a tree had to predict, one column for each of the model's scores: the value, or a 0 or 1 for each class.
Matrix targets_of(const TreeEnsemble& model, const Dataset& data) {
  const std::size_t scores = model.base().size();
  Matrix targets(data.rows(), scores);
  for (std::size_t row = 0; row < data.rows(); ++row) {
    if (scores == 1) {
      targets(row, 0) = data.y[row];
    } else {
      targets(row, static_cast<std::size_t>(data.y[row])) = 1;
    }
  }
  return targets;
}

// Rows go down a level at a time, so that the steps of different rows overlap in the processor.
void find_leaves(const Tree& tree, std::span<const double* const> columns, std::span<const Row> rows,
                 std::span<std::int32_t> leaves) {
  std::fill(leaves.begin(), leaves.end(), 0);
  Rows moving = all_rows(tree.nodes[0].is_leaf() ? 0 : rows.size());
  while (!moving.empty()) {
    std::size_t kept = 0;
    for (const Row i : moving) {
      const Node& node = tree.nodes[leaves[i]];
      const int goes_left = tree.goes_left(node, columns[node.column][rows[i]]);
      leaves[i] = node.right + goes_left * (node.left - node.right);
      moving[kept] = i;
      kept += !tree.nodes[leaves[i]].is_leaf();
    }
    moving.resize(kept);
  }
}

class SplitJudge {
 public:
  SplitJudge(const TreeEnsemble& model, const Dataset& data, Context& context)
      : data_(data), table_(dense(conform(data.table, model.schema()), context)), context_(context) {
    for (const Column& column : table_.columns()) columns_.push_back(column.values().data());
  }

  std::vector<std::int32_t> leaves_of(const Tree& tree, std::span<const Row> rows) const {
    std::vector<std::int32_t> leaves(rows.size());
    context_.for_blocks(rows.size(), 2048, [&](std::size_t begin, std::size_t end) {
      find_leaves(tree, columns_, rows.subspan(begin, end - begin), std::span(leaves).subspan(begin, end - begin));
    });
    return leaves;
  }

  // For each node: (the gap between its children's predictions) x (the gap between their mean targets on `rows`) x
  // left weight x right weight / weight. On the training rows that is the fall in Gini impurity or squared error.
  std::vector<double> credits(const Tree& tree, std::span<const Row> rows, std::span<const std::int32_t> leaves,
                              const Matrix& targets) const {
    const std::size_t width = tree.width;
    std::vector<double> weights(tree.nodes.size());
    Matrix sums(tree.nodes.size(), width);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double weight = data_.weight(rows[i]);
      weights[leaves[i]] += weight;
      for (std::size_t k = 0; k < width; ++k) sums(leaves[i], k) += weight * targets(rows[i], tree.first_score + k);
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const std::vector<double> means = node_means(tree);
    std::vector<double> credits(tree.nodes.size());
    for (std::size_t i = tree.nodes.size(); i-- > 0;) {
      const Node& node = tree.nodes[i];
      if (node.is_leaf()) continue;
      const double left = weights[node.left];
      const double right = weights[node.right];
      weights[i] = left + right;
      for (std::size_t k = 0; k < width; ++k) {
        sums(i, k) = sums(node.left, k) + sums(node.right, k);
        if (left == 0 || right == 0) continue;
        const double predicted_gap = means[node.left * width + k] - means[node.right * width + k];
        const double seen_gap = sums(node.left, k) / left - sums(node.right, k) / right;
        credits[i] += predicted_gap * seen_gap * (left / weights[i]) * (right / total);
      }
    }
    return credits;
  }

 private:
  const Dataset& data_;
  Table table_;
  std::vector<const double*> columns_;
  Context& context_;
};

// A boosted tree had to predict what the rounds before it left unexplained.
std::vector<std::vector<double>> credits_in_sequence(const TreeEnsemble& model, const SplitJudge& judge,
                                                     const Matrix& targets, Context& context) {
  const Rows rows = all_rows(targets.rows);
  Matrix scores = Matrix::repeating(model.base(), targets.rows);
  Matrix residuals = targets;
  std::vector<std::vector<double>> credits;
  for (const Tree& tree : model.trees()) {
    context.progress("judging splits", credits.size(), model.trees().size());
    if (tree.first_score == 0) {
      const Matrix predicted = apply_link(model.link(), scores);
      const std::size_t skipped = predicted.columns - targets.columns;  // one score stands for the second class
      for (const Row row : rows) {
        for (std::size_t k = 0; k < targets.columns; ++k) {
          residuals(row, k) = targets(row, k) - predicted(row, skipped + k);
        }
      }
    }
    const std::vector<std::int32_t> leaves = judge.leaves_of(tree, rows);
    credits.push_back(judge.credits(tree, rows, leaves, residuals));
    for (const Row row : rows) {
      for (std::size_t k = 0; k < tree.width; ++k) scores(row, tree.first_score + k) += tree.values_at(leaves[row])[k];
    }
  }
  return credits;
}

// `unseen(tree)` gives the rows to judge a tree on; a booster is judged on all.
Importance judged_on(const TreeEnsemble& model, const Dataset& data, Context& context,
                     FunctionRef<Rows(std::size_t)> unseen) {
  require(data.rows() >= 2, "held-out importance needs at least 2 rows; got {}", data.rows());
  const SplitJudge judge(model, data, context);
  const Matrix targets = targets_of(model, data);
  const std::vector<Tree>& trees = model.trees();
  std::vector<std::vector<double>> credits(trees.size());
  if (model.kind() == EnsembleKind::boosting) {
    credits = credits_in_sequence(model, judge, targets, context);
  } else {
    context.for_each(trees.size(), [&](std::size_t t) {
      context.progress("judging splits", t, trees.size());
      const Rows rows = unseen(t);
      credits[t] = judge.credits(trees[t], rows, judge.leaves_of(trees[t], rows), targets);
    });
  }
  Importance importance{"impurity removed on unseen rows", column_names(model.schema()),
                        std::vector<double>(model.schema().size())};
  for (std::size_t t = 0; t < trees.size(); ++t) {
    for (std::size_t i = 0; i < trees[t].nodes.size(); ++i) {
      if (!trees[t].nodes[i].is_leaf()) importance.values[trees[t].nodes[i].column] += credits[t][i];
    }
  }
  return importance;
}

}  // namespace

Importance impurity_importance(const TreeEnsemble& model) {
  std::vector<double> gains = split_gains(model.trees(), model.schema().size());
  const double total = std::accumulate(gains.begin(), gains.end(), 0.0);
  for (double& gain : gains) gain = total > 0 ? gain / total : 0;
  return {"share of the impurity removed in training", column_names(model.schema()), std::move(gains)};
}

Importance heldout_impurity_importance(const TreeEnsemble& model, const Dataset& data, Context& context) {
  return judged_on(model, data, context, [&](std::size_t /*tree*/) { return all_rows(data.rows()); });
}

Importance out_of_bag_importance(const TreeEnsemble& forest, const Dataset& data, const ForestOptions& options,
                                 Context& context) {
  return judged_on(forest, data, context,
                   [&](std::size_t tree) { return undrawn_rows(bag_counts(data, options, tree)); });
}

}  // namespace winze
