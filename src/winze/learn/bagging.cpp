#include "winze/learn/bagging.h"

#include <algorithm>
#include <atomic>

#include "winze/base/random.h"
#include "winze/base/statistics.h"
#include "winze/learn/bags.h"
#include "winze/learn/out_of_bag.h"
#include "winze/model/committee.h"
#include "winze/model/decision_list.h"

namespace winze {
namespace {

// Each drawn row once, with the number of draws in its weight: so no member's own folds can part its copies.
Dataset bag_of(const Dataset& data, std::span<const double> weights, const ForestOptions& draws, std::size_t member) {
  const std::vector<std::uint32_t> counts = bag_counts(data, draws, member);
  Rows rows;
  std::vector<double> bag_weights;
  for (Row row = 0; row < data.rows(); ++row) {
    const double weight = counts[row] * (weights.empty() ? 1 : weights[row]);
    if (weight <= 0) continue;
    rows.push_back(row);
    bag_weights.push_back(weight);
  }
  require(!rows.empty(), "a member drew only rows whose class_weight is 0; raise max_samples or leave those rows out");
  const Rows columns = tree_columns(data, draws, member);
  Dataset bag = data.with_table(data.table.select(std::vector<std::size_t>(columns.begin(), columns.end()))).take(rows);
  bag.weights = std::move(bag_weights);
  return bag;
}

// Not every learner accepts a bag that happens to hold one class.
ModelPtr fit_member(const Learner& learner, const Dataset& bag, std::uint64_t seed, Context& context) {
  if (varies(bag.y) || !bag.target.is_classification()) return learner(bag, seed, context);
  Rule always{{}, std::vector<double>(bag.target.outputs()), bag.total_weight(), 1};
  always.probabilities[static_cast<std::size_t>(bag.y.front())] = 1;
  return std::make_shared<DecisionList>(bag.table.schema(), bag.target, std::vector{always});
}

// Calls `use(row, prediction)` for each row that the member did not draw.
void for_each_unseen(const Dataset& data, const Units& units, const ForestOptions& draws, std::size_t member,
                     const Model& model, Context& context, FunctionRef<void(Row, std::span<const double>)> use) {
  const Matrix predictions = model.predict(data.table, context);
  for (const Row row : undrawn_rows(bag_counts(data, draws, member), units)) use(row, predictions.row(row));
}

Matrix unseen_predictions(const Dataset& data, const Units& units, const ForestOptions& draws,
                          const Committee& committee, Context& context) {
  Matrix sums(data.rows(), data.target.outputs());
  std::vector<double> voted(data.rows());
  for (std::size_t i = 0; i < committee.members().size(); ++i) {
    const Member& member = committee.members()[i];
    for_each_unseen(data, units, draws, i, *member.model, context, [&](Row row, std::span<const double> prediction) {
      add_vote(prediction, member.weight, committee.counts_votes(), sums.row(row));
      voted[row] += member.weight;
    });
  }
  return per_vote(std::move(sums), voted);
}

}  // namespace

ForestOptions as_forest(const BaggingOptions& options, const GrowthOptions& tree) {
  ForestOptions forest;
  static_cast<GrowthOptions&>(forest) = tree;
  forest.seed = options.seed;
  forest.class_weight = options.class_weight;
  forest.n_estimators = options.n_estimators;
  forest.max_features = options.max_features;
  forest.draw_features = ColumnDraw::tree;
  forest.bootstrap = options.bootstrap;
  forest.max_samples = options.max_samples;
  forest.voting = options.voting;
  forest.oob_score = options.oob_score;
  return forest;
}

BaggingFit fit_bagging(const Dataset& data, const Learner& member, const BaggingOptions& options, Context& context) {
  validate(options);
  const ForestOptions draws = as_forest(options);
  check_draws(data, draws);
  const std::vector<double> weights =
      draws_by_class(data, draws) ? data.weights : class_weighted(data, options.class_weight);
  const Dataset packed = data.with_table(dense(data.table, context));
  const Units units = draws.needs_unseen_rows() ? inseparable_units(packed) : Units{};

  std::vector<Member> members(options.n_estimators);
  std::vector<OutOfBagRecord> records(members.size());
  std::atomic<int> fitted = 0;
  context.for_each(members.size(), [&](std::size_t i) {
    const std::uint64_t seed = Random{options.seed, "member", i}.bits();
    members[i].model = fit_member(member, bag_of(packed, weights, draws, i), seed, context);
    if (options.voting == Voting::weighted) {
      for_each_unseen(packed, units, draws, i, *members[i].model, context,
                      [&](Row row, std::span<const double> prediction) { records[i].add(data, row, prediction); });
    }
    context.progress("fitting members", ++fitted, options.n_estimators);
  });
  const std::vector<double> votes = weighted_votes(data.target.task, records);
  for (std::size_t i = 0; i < members.size(); ++i) members[i].weight = votes[i];

  const bool counts_votes = data.target.is_classification() && options.voting != Voting::probability;
  const auto committee =
      std::make_shared<Committee>(data.table.schema(), data.target, std::move(members), counts_votes);
  if (!options.oob_score) return {committee, {}};
  Matrix predictions = unseen_predictions(packed, units, draws, *committee, context);
  const double score = out_of_bag_score(data, predictions);
  return {committee, std::move(predictions), score};
}

}  // namespace winze
