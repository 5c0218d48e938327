#include "winze/learn/tree.h"

#include "winze/data/folds.h"
#include "winze/learn/impurity_splitter.h"

namespace winze {
namespace {

Tree grow_one(const TreeProblem& problem, Grower& grower, std::span<Row> rows, std::span<Row> carried,
              Context& context) {
  ImpuritySplitter splitter(problem, true, context);
  splitter.weigh(rows, [&](Row row) { return problem.copy_weight(row); });
  return grower.grow(splitter, rows, carried, context);
}

Tree grow_whole(const TreeProblem& problem, Context& context) {
  Grower grower(problem.bins, problem.options.max_depth, problem.options.max_leaf_nodes);
  grower.report_as("growing the tree");
  Rows rows = problem.rows;
  return grow_one(problem, grower, rows, {}, context);
}

// For each node, the weighted squared error (for classes, the Brier score) of the carried rows, were it a leaf.
std::vector<double> carried_losses(const TreeProblem& problem, const Tree& tree, const std::vector<Leaf>& leaves) {
  std::vector<std::int32_t> parents(tree.nodes.size(), -1);
  std::vector<double> squares(tree.nodes.size());
  for (std::int32_t index = 0; index < std::ssize(tree.nodes); ++index) {
    const Node& node = tree.nodes[index];
    if (!node.is_leaf()) parents[node.left] = parents[node.right] = index;
    for (const double value : tree.values_at(index)) squares[index] += value * value;
  }
  const bool classes = problem.data.target.is_classification();
  std::vector<double> losses(tree.nodes.size());
  for (const Leaf& leaf : leaves) {
    for (const Row row : leaf.carried) {
      const double y = problem.data.y[row];
      for (std::int32_t node = leaf.node; node >= 0; node = parents[node]) {
        const double value = tree.values_at(node)[classes ? static_cast<std::size_t>(y) : 0];
        losses[node] += problem.weight(row) * (classes ? 1 - 2 * value + squares[node] : (value - y) * (value - y));
      }
    }
  }
  return losses;
}

// How the fold's test loss changes on reaching each of the ascending alphas.
std::vector<double> loss_changes(const TreeProblem& problem, const Fold& fold, const std::vector<double>& alphas,
                                 Context& context) {
  const auto among = [&](const Rows& rows) {
    return problem.rows_where([&](Row row) { return std::binary_search(rows.begin(), rows.end(), row); });
  };
  Rows train = among(fold.train);
  Rows test = among(fold.test);
  std::vector<double> changes(alphas.size() + 1);
  if (train.empty()) return changes;
  Grower grower(problem.bins, problem.options.max_depth, problem.options.max_leaf_nodes);
  const Tree tree = grow_one(problem, grower, train, test, context);
  const std::vector<double> losses = carried_losses(problem, tree, grower.leaves());
  const std::vector<double> collapses = collapse_alphas(tree);
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    const auto first_cut = std::lower_bound(alphas.begin(), alphas.end(), collapses[index]) - alphas.begin();
    changes[first_cut] += losses[index] - (losses[node.left] + losses[node.right]);
  }
  return changes;
}

// Each subtree on the path is tried at the geometric middle of its alphas. Of equal losses, the smaller tree wins.
double cross_validated_alpha(const TreeProblem& problem, const Tree& tree, int folds_wanted, Context& context) {
  std::vector<double> steps = pruning_path(tree).ccp_alphas;
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  if (steps.size() == 1) return 0;
  std::vector<double> alphas(steps.size(), std::numeric_limits<double>::max());
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) alphas[i] = std::sqrt(steps[i]) * std::sqrt(steps[i + 1]);

  const std::vector<Fold> folds = make_folds(problem.data, folds_wanted, problem.options.seed);
  std::vector<std::vector<double>> changes(folds.size());
  context.for_each(folds.size(), [&](std::size_t i) {
    context.progress("choosing ccp_alpha", i, folds.size());
    changes[i] = loss_changes(problem, folds[i], alphas, context);
  });
  std::size_t best = 0;
  double above_best = 0;
  for (std::size_t i = 1; i < alphas.size(); ++i) {
    for (const std::vector<double>& of_fold : changes) above_best += of_fold[i];
    if (above_best > 0) continue;
    best = i;
    above_best = 0;
  }
  return best + 1 == alphas.size() ? 2 * steps.back() : alphas[best];
}

// Nothing stands for "cv".
std::optional<double> given_alpha(const OptionValue& given) {
  if (given == OptionValue{std::string("cv")}) return {};
  const double alpha = as_number(given).value_or(missing);
  require(alpha >= 0 && std::isfinite(alpha), R"(ccp_alpha must be a number of at least 0, or "cv"; got {})",
          to_text(given));
  return alpha;
}

}  // namespace

TreeFit fit_tree(const Dataset& data, const TreeOptions& options, Context& context) {
  validate(options);
  const std::optional<double> given = given_alpha(options.ccp_alpha);
  const TreeProblem problem(data, options, {}, context);
  std::vector<Tree> trees;
  Tree& tree = trees.emplace_back(grow_whole(problem, context));
  const double alpha = given ? *given : cross_validated_alpha(problem, tree, options.ccp_folds, context);
  if (alpha > 0) tree = pruned(tree, alpha);
  return {std::make_shared<const TreeEnsemble>(data.table.schema(), data.target, EnsembleKind::tree, std::move(trees),
                                               std::vector<double>(data.target.outputs()), Link::identity),
          alpha};
}

PruningPath pruning_path(const Dataset& data, const GrowthOptions& options, Context& context) {
  validate(options);
  return pruning_path(grow_whole(TreeProblem(data, options, {}, context), context));
}

}  // namespace winze
