#include "winze/learn/adaboost.h"

#include "winze/learn/impurity_splitter.h"
#include "winze/learn/loss.h"
#include "winze/learn/votes.h"

namespace winze {
namespace {

// With two classes, the one score is the votes for the second less those for the first.
void to_log_odds(Tree& tree) {
  for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
    tree.values[node] = tree.values[2 * node + 1] - tree.values[2 * node];
  }
  tree.values.resize(tree.nodes.size());
  tree.width = 1;
}

}  // namespace

AdaBoostFit fit_adaboost(const Dataset& data, const AdaBoostOptions& options, Context& context) {
  validate(options);
  require(data.target.is_classification(), "AdaBoost needs classes, but the task is regression");
  if (data.target.outputs() < 2) require_varied_target(data);
  const auto classes = static_cast<double>(data.target.outputs());
  const TreeProblem problem(data, options, {}, context);
  ImpuritySplitter splitter(problem, true, context);
  Grower grower(problem.bins, options.max_depth, options.max_leaf_nodes);

  std::vector<double> copy_weights(data.rows());
  double copies = 0;
  double first_total = 0;
  for (const Row row : problem.rows) {
    copy_weights[row] = problem.copy_weight(row);
    copies += problem.copies_of(row);
  }
  AdaBoostFit fit;
  std::vector<Tree> trees;
  std::vector<char> is_wrong(data.rows());
  for (int round = 0; round < options.n_estimators; ++round) {
    context.progress("boosting", round, options.n_estimators);
    Rows rows = problem.rows;
    splitter.weigh(rows, [&](Row row) { return copy_weights[row]; });
    Tree tree = grower.grow(splitter, rows, {}, context);
    double wrong = 0;
    for (const Leaf& leaf : grower.leaves()) {
      const auto label = static_cast<double>(predicted_class(tree.values_at(leaf.node)));
      for (const Row row : leaf.rows) {
        is_wrong[row] = static_cast<char>(data.y[row] != label);
        wrong += is_wrong[row] * splitter.weight(row);
      }
    }
    const double total = tree.nodes[0].cover;
    const double error = wrong / total;
    if (error >= 1 - 1 / classes - 1e-12) break;
    // A perfect tree votes as if it had missed half a row.
    const double odds = error > 0 ? (1 - error) / error : 2 * copies - 1;
    const double vote = options.learning_rate * std::log(odds * (classes - 1));
    cast_votes(tree, vote);
    if (data.target.scores() == 1) to_log_odds(tree);
    trees.push_back(std::move(tree));
    fit.estimator_weights.push_back(vote);
    fit.estimator_errors.push_back(error);
    if (error == 0) break;

    // Shrinking the right rows, not raising the wrong ones, cannot overflow. The total weight stays as it began.
    if (round == 0) first_total = total;
    const double shrink = std::exp(-vote);
    const double rescale = first_total / (wrong + (total - wrong) * shrink);
    for (const Row row : problem.rows) copy_weights[row] *= is_wrong[row] != 0 ? rescale : rescale * shrink;
  }
  fit.model =
      std::make_shared<const TreeEnsemble>(data.table.schema(), data.target, EnsembleKind::adaboost, std::move(trees),
                                           std::vector<double>(data.target.scores()), link_for(data.target));
  return fit;
}

}  // namespace winze
