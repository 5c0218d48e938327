#include "winze/learn/forest.h"

#include <atomic>
#include <numeric>

#include "winze/data/folds.h"
#include "winze/learn/draw.h"
#include "winze/learn/impurity_splitter.h"
#include "winze/learn/out_of_bag.h"
#include "winze/learn/votes.h"

namespace winze {
namespace {

constexpr int forest_bins = 64;

// A count from 1 to `total`, a share of it (rounded down, as scikit-learn does), or none for all; else nothing.
std::optional<std::size_t> amount_of(const OptionValue& given, std::size_t total) {
  if (std::holds_alternative<std::monostate>(given)) return total;
  if (const auto* count = std::get_if<std::int64_t>(&given)) {
    if (*count >= 1 && static_cast<std::size_t>(*count) <= total) return *count;
  } else if (const auto* share = std::get_if<double>(&given)) {
    if (*share > 0 && *share <= 1) return std::max<std::size_t>(1, *share * static_cast<double>(total));
  }
  return {};
}

std::size_t rows_drawn(const Dataset& data, const ForestOptions& options) {
  const std::optional<std::size_t> count = amount_of(options.max_samples, data.rows());
  require(count.has_value(), "max_samples must be a count from 1 to {}, a share up to 1.0, or none; got {}",
          data.rows(), to_text(options.max_samples));
  return count.value_or(0);
}

struct Member {
  Tree tree;
  std::vector<std::pair<Row, std::int32_t>> unseen;  // each out-of-bag row and its leaf, if they are wanted
};

Member grow_member(const TreeProblem& problem, const ForestOptions& options, std::size_t index, bool wants_unseen,
                   ImpuritySplitter& splitter, Grower& grower, Context& context) {
  const Dataset& data = problem.data;
  const std::vector<std::uint32_t> counts = bag_counts(data, options, index);
  Rows rows = problem.rows_where([&](Row row) { return counts[row] > 0; });
  require(!rows.empty(), "a tree drew only rows whose class_weight is 0; raise max_samples or leave those rows out");
  Rows carried;
  for (Row row = 0; wants_unseen && row < data.rows(); ++row) {
    if (counts[row] == 0) carried.push_back(row);
  }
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
  const bool wants_unseen = options.oob_score || options.voting == Voting::weighted;

  GrowthOptions growth = options;
  if (draws_by_class(data, options)) growth.class_weight = {};
  const TreeProblem problem(data, growth, forest_bins, context);
  std::vector<Member> members(options.n_estimators);
  std::atomic<std::size_t> next = 0;
  const bool has_spare_threads = options.n_estimators < context.threads();
  context.for_each(std::min(options.n_estimators, context.threads()), [&](std::size_t /*worker*/) {
    ImpuritySplitter splitter(problem, has_spare_threads, context);
    Grower grower(problem.bins, options.max_depth, options.max_leaf_nodes, has_spare_threads);
    for (std::size_t index = next++; index < members.size(); index = next++) {
      context.progress("growing trees", static_cast<double>(index) / options.n_estimators);
      members[index] = grow_member(problem, options, index, wants_unseen, splitter, grower, context);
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

void check_draws(const Dataset& data, const ForestOptions& options) {
  columns_drawn(data, options);
  const bool leaves_rows_out = rows_drawn(data, options) < data.rows() || options.bootstrap;
  const bool wants_unseen = options.oob_score || options.voting == Voting::weighted;
  require(leaves_rows_out || !wants_unseen,
          "oob_score and weighted voting need rows that a member did not draw: turn bootstrap on or lower max_samples");
}

bool draws_by_class(const Dataset& data, const ForestOptions& options) {
  return options.bootstrap && data.groups.empty() && !std::holds_alternative<std::monostate>(options.class_weight);
}

std::vector<std::uint32_t> bag_counts(const Dataset& data, const ForestOptions& options, std::size_t tree) {
  std::size_t draws = rows_drawn(data, options);
  std::size_t units = data.rows();
  std::vector<std::uint32_t> unit_of;
  if (!data.groups.empty()) {
    unit_of = inseparable_units(data);
    units = *std::max_element(unit_of.begin(), unit_of.end()) + 1;
    draws = share_of(static_cast<double>(draws) / static_cast<double>(data.rows()), units);
  }
  Random random{options.seed, "bag", tree};
  std::vector<std::uint32_t> counts(units);
  if (draws_by_class(data, options)) {
    const std::vector<double> factors = class_factors(data, options.class_weight);
    std::vector<double> ends(units);
    for (std::size_t row = 0; row < units; ++row) ends[row] = factors[static_cast<std::size_t>(data.y[row])];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    require(ends.back() > 0, "class_weight leaves no row with any weight");
    for (std::size_t i = 0; i < draws; ++i) {
      ++counts[std::upper_bound(ends.begin(), ends.end() - 1, random.uniform() * ends.back()) - ends.begin()];
    }
  } else if (options.bootstrap) {
    for (std::size_t i = 0; i < draws; ++i) ++counts[random.below(units)];
  } else {
    for (const std::uint32_t unit : draw(all_rows(units), draws, random)) counts[unit] = 1;
  }
  if (unit_of.empty()) return counts;
  for (std::uint32_t& unit : unit_of) unit = counts[unit];
  return unit_of;
}

std::size_t columns_drawn(const Dataset& data, const ForestOptions& options) {
  const std::size_t width = data.table.width();
  if (const auto* rule = std::get_if<std::string>(&options.max_features)) {
    const auto all = static_cast<double>(std::max<std::size_t>(width, 2));
    if (*rule == "auto" && !data.target.is_classification()) return width;
    if (*rule == "auto" || *rule == "sqrt") return static_cast<std::size_t>(std::sqrt(all));
    if (*rule == "log2") return static_cast<std::size_t>(std::log2(all));
  }
  const std::optional<std::size_t> count = amount_of(options.max_features, width);
  require(count.has_value(),
          "max_features must be a count from 1 to {}, a share up to 1.0, auto, sqrt, log2 or none; got {}", width,
          to_text(options.max_features));
  return count.value_or(0);
}

std::vector<std::uint32_t> tree_columns(const Dataset& data, const ForestOptions& options, std::size_t tree) {
  Random random{options.seed, "tree columns", tree};
  std::vector<std::uint32_t> columns = draw(all_rows(data.table.width()), columns_drawn(data, options), random);
  std::sort(columns.begin(), columns.end());
  return columns;
}

}  // namespace winze
