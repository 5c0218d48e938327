#include "winze/learn/forest.h"

#include <atomic>

#include "winze/learn/bags.h"
#include "winze/learn/impurity_splitter.h"
#include "winze/learn/out_of_bag.h"
#include "winze/learn/votes.h"

namespace winze {
namespace {

constexpr int forest_bins = 64;

struct Member {
  Tree tree;
  std::vector<std::pair<Row, std::int32_t>> unseen;  // each out-of-bag row and its leaf, if they are wanted
};

Member grow_member(const TreeProblem& problem, const ForestOptions& options, const Units& units, std::size_t index,
                   ImpuritySplitter& splitter, Grower& grower, Context& context) {
  const Dataset& data = problem.data;
  const std::vector<std::uint32_t> counts = bag_counts(data, options, index);
  Rows rows = problem.rows_where([&](Row row) { return counts[row] > 0; });
  require(!rows.empty(), "a tree drew only rows whose class_weight is 0; raise max_samples or leave those rows out");
  Rows carried = options.needs_unseen_rows() ? undrawn_rows(counts, units) : Rows{};
  splitter.weigh(rows, [&](Row row) { return problem.copy_weight(row) * counts[row]; });
  splitter.draw_columns(
      options.draw_features == ColumnDraw::tree ? tree_columns(data, options, index) : all_rows(data.table.width()),
      columns_drawn(data, options), Random{options.seed, "split columns", index});
  Member member{grower.grow(splitter, rows, carried, context), {}};
  member.unseen.reserve(carried.size());
  for (const Leaf& leaf : grower.leaves()) {
    for (const Row row : leaf.carried) member.unseen.emplace_back(row, leaf.node);
  }
  return member;
}

std::vector<double> votes_of(const Dataset& data, const std::vector<Member>& members, Voting voting) {
  std::vector<OutOfBagRecord> records(members.size());
  for (std::size_t i = 0; voting == Voting::weighted && i < members.size(); ++i) {
    for (const auto& [row, leaf] : members[i].unseen) records[i].add(data, row, members[i].tree.values_at(leaf));
  }
  return weighted_votes(data.target.task, records);
}

Matrix out_of_bag_predictions(const Dataset& data, const std::vector<Member>& members,
                              const std::vector<double>& votes) {
  Matrix predictions(data.rows(), data.target.outputs());
  std::vector<double> voted(data.rows());
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const auto& [row, leaf] : members[i].unseen) {
      voted[row] += votes[i];
      for (std::size_t k = 0; k < predictions.columns; ++k) predictions(row, k) += members[i].tree.values_at(leaf)[k];
    }
  }
  return per_vote(std::move(predictions), voted);
}

ForestFit fit_bagged(const Dataset& data, const ForestOptions& options, EnsembleKind kind, Context& context) {
  validate(options);
  check_draws(data, options);

  GrowthOptions growth = options;
  if (draws_by_class(data, options)) growth.class_weight = {};
  const TreeProblem problem(data, growth, forest_bins, context);
  const Units units = options.needs_unseen_rows() ? inseparable_units(data) : Units{};
  std::vector<Member> members(options.n_estimators);
  std::atomic<std::size_t> next = 0;
  const bool has_spare_threads = options.n_estimators < context.threads();
  context.for_each(std::min(options.n_estimators, context.threads()), [&](std::size_t /*worker*/) {
    ImpuritySplitter splitter(problem, has_spare_threads, context);
    Grower grower(problem.bins, options.max_depth, options.max_leaf_nodes, has_spare_threads);
    for (std::size_t index = next++; index < members.size(); index = next++) {
      context.progress("growing trees", index, options.n_estimators);
      members[index] = grow_member(problem, options, units, index, splitter, grower, context);
    }
  });

  const std::vector<double> votes = votes_of(data, members, options.voting);
  const bool votes_for_one = data.target.is_classification() && options.voting != Voting::probability;
  context.for_each(members.size(), [&](std::size_t index) {
    Tree& tree = members[index].tree;
    if (votes_for_one) cast_votes(tree, 1);
    for (double& value : tree.values) value *= votes[index];
  });
  ForestFit fit;
  if (options.oob_score) {
    fit.oob_predictions = out_of_bag_predictions(data, members, votes);
    fit.oob_score = out_of_bag_score(data, fit.oob_predictions);
  }
  std::vector<Tree> trees;
  trees.reserve(members.size());
  for (Member& member : members) trees.push_back(std::move(member.tree));
  fit.model = std::make_shared<const TreeEnsemble>(data.table.schema(), data.target, kind, std::move(trees),
                                                   std::vector<double>(data.target.outputs()), Link::identity);
  return fit;
}

}  // namespace

ForestFit fit_forest(const Dataset& data, const ForestOptions& options, Context& context) {
  return fit_bagged(data, options, EnsembleKind::forest, context);
}

ForestFit fit_bagged_trees(const Dataset& data, ForestOptions options, Context& context) {
  if (options.draw_features == ColumnDraw::split) options.max_features = {};
  return fit_bagged(data, options, EnsembleKind::bagging, context);
}

}  // namespace winze
