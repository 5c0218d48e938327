#include <numeric>

#include "each_target.h"
#include "winze/base/random.h"
#include "winze/learn/adaboost.h"
#include "winze/learn/bags.h"
#include "winze/learn/boosting.h"
#include "winze/learn/bundles.h"
#include "winze/learn/forest.h"

namespace winze {
namespace {

// Two numbers and a category, with gaps, then six one-hot columns. 0 classes is regression.
Dataset mixed_data(std::size_t rows, int classes) {
  Random random{1, "mixed"};
  std::vector<std::vector<double>> values(9, std::vector<double>(rows));
  std::vector<double> y(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    values[0][row] = random.normal();
    values[1][row] = std::round(5 * random.normal());
    values[2][row] = static_cast<double>(random.below(8));
    values[3 + random.below(6)][row] = 1;
    y[row] = values[0][row] + std::fmod(values[2][row], 2) - 2 * values[4][row] + 0.5 * random.normal();
    if (classes > 0) y[row] = std::clamp(std::floor(y[row]) + 1, 0.0, classes - 1.0);
    if (row % 5 == 0) values[random.below(3)][row] = missing;
  }
  std::vector<Column> columns;
  for (std::size_t j = 0; j < values.size(); ++j) {
    const ColumnSpec levels{"level", ColumnType::category, {"a", "b", "c", "d", "e", "f", "g", "h"}};
    columns.emplace_back(j == 2 ? levels : ColumnSpec{fmt::format("x{}", j)}, values[j]);
  }
  return make_dataset(Table(columns), {Column({"y"}, y), classes > 0 ? Task::classification : Task::regression});
}

using Models = std::vector<std::shared_ptr<const TreeEnsemble>>;

Models fit_all(const Dataset& data, const Settings& shared, int threads) {
  Context context(threads);
  const auto with = [&](Settings own) {
    own.insert(shared.begin(), shared.end());
    return own;
  };
  const Settings few = with({{"n_estimators", std::int64_t{4}}});
  auto boosting = make_options<BoostingOptions>(few);
  boosting.early_stopping = false;
  auto forest = make_options<ForestOptions>(few);
  forest.bootstrap = false;
  Models models{fit_boosting(data, boosting, context), fit_forest(data, forest, context).model,
                fit_tree(data, make_options<TreeOptions>(shared), context).model};
  if (data.target.is_classification()) {
    models.push_back(fit_adaboost(data, make_options<AdaBoostOptions>(few), context).model);
    models.push_back(fit_tree(data, make_options<TreeOptions>(with({{"criterion", "gain_ratio"}})), context).model);
  } else {
    boosting.loss = Loss::absolute_error;
    models.push_back(fit_boosting(data, boosting, context));
  }
  return models;
}

std::vector<double> numbers_of(const TreeEnsemble& model) {
  std::vector<double> numbers = model.base();
  for (const Tree& tree : model.trees()) {
    numbers.insert(numbers.end(), tree.values.begin(), tree.values.end());
    for (const Node& node : tree.nodes) numbers.insert(numbers.end(), {1.0 * node.column, node.threshold, node.gain});
  }
  return numbers;
}

void expect_same(const Models& a, const Models& b) {
  for (std::size_t i = 0; i < a.size(); ++i) EXPECT_TRUE(numbers_of(*a[i]) == numbers_of(*b[i])) << "learner " << i;
}

TEST(TreeLearners, GiveTheSameBitsOnEveryVectorTarget) {
  for (const int classes : {0, 2, 3}) {
    const Dataset data = mixed_data(2'100, classes);
    const Models first = fit_all(data, {}, 1);
    for_each_target([&] { expect_same(fit_all(data, {}, 1), first); });
  }
}

TEST(TreeLearners, GiveTheSameBitsOnAnyThreads) {
  const Settings shallow{{"max_depth", std::int64_t{5}}};
  for (const int classes : {0, 3}) {
    const Dataset data = mixed_data(50'000, classes);
    const Models first = fit_all(data, shallow, 1);
    for (const int threads : {2, 7}) expect_same(fit_all(data, shallow, threads), first);
  }
}

// The repeated rows are enough to be bundled, and the weighted ones are not.
TEST(TreeLearners, TakeWholeWeightsAsRepeatedRows) {
  Context context(1);
  for (const int classes : {0, 2, 3}) {
    Dataset weighted = mixed_data(900, classes);
    Rows repeats;
    for (Row row = 0; row < weighted.rows(); ++row) repeats.insert(repeats.end(), 1 + row % 4, row);
    const Dataset repeated = weighted.take(repeats);
    for (Row row = 0; row < weighted.rows(); ++row) weighted.weights.push_back(1 + row % 4);
    Settings settings{{"min_samples_leaf", std::int64_t{7}}};
    if (classes == 3) settings["class_weight"] = std::string("balanced");
    const Models a = fit_all(weighted, settings, 1);
    const Models b = fit_all(repeated, settings, 1);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Matrix expected = b[i]->predict(weighted.table, context);
      const Matrix found = a[i]->predict(weighted.table, context);
      for (std::size_t k = 0; k < found.values.size(); ++k) {
        ASSERT_NEAR(found.values[k], expected.values[k], 1e-9) << classes << " classes, learner " << i;
      }
    }
  }
}

TEST(Boosting, ScoresEveryRowAsItsModelWould) {
  Context context(1);
  for (const int classes : {0, 2, 3}) {
    const Dataset data = mixed_data(2'600, classes);
    Fold fold = make_holdout(data, 0.1, 0);
    fold.train.erase(fold.train.begin(), fold.train.begin() + 200);
    const auto options =
        make_options<BoostingOptions>({{"subsample", 0.7}, {"colsample_bytree", 0.8}, {"learning_rate", 0.3}});
    const Bins bins = bin_table(data.table, {}, 64, context);
    ASSERT_EQ(find_bundles(bins, data.rows(), context).size(), 1);
    const BoostedFit fit = boost(bins, data, fold, options, context);
    EXPECT_GT(fit.rounds, 2);
    EXPECT_LT(fit.rounds, 100);
    EXPECT_GT(fit.column_gain[4], 2 * fit.column_gain[5]);
    const TreeEnsemble model(data.table.schema(), data.target, EnsembleKind::boosting, fit.trees, fit.base,
                             link_for(data.target));
    EXPECT_TRUE(model.scores(data.table, context) == fit.scores);
    const std::vector<double> losses = row_losses(data, fit.scores);
    double sum = 0;
    for (const Row row : fold.test) sum += losses[row];
    EXPECT_DOUBLE_EQ(fit.test_loss, sum / static_cast<double>(fold.test.size()));
    EXPECT_LE(boost(bins, data, fold, options, context, &fit.scores).test_loss, fit.test_loss);
  }
}

TEST(Boosting, LearnsNothingFromTheTargetsOfOtherRows) {
  Context context(1);
  Dataset data = mixed_data(500, 0);
  const Fold fold = make_holdout(data, 0.3, 0);
  const auto options = make_options<BoostingOptions>({{"early_stopping", false}, {"n_estimators", std::int64_t{10}}});
  const Bins bins = bin_table(data.table, {}, 64, context);
  const Matrix before = boost(bins, data, fold, options, context).scores;
  for (const Row row : fold.test) data.y[row] = 1e9;
  EXPECT_TRUE(boost(bins, data, fold, options, context).scores == before);
}

// Only a table this large is also kept row by row, which copies of one column bring about.
TEST(Boosting, GivesTheSameTreesFromTheCopyByRows) {
  Context context(2);
  const Dataset data = mixed_data(70'000, 0);
  const auto options = make_options<BoostingOptions>({{"n_estimators", std::int64_t{2}}});
  const Fold all{all_rows(data.rows()), {}};
  Bins bins = bin_table(data.table, {}, 255, context);
  const Matrix by_columns = boost(bins, data, all, options, context).scores;
  bins.insert(bins.end(), 70, bins[0]);
  EXPECT_TRUE(boost(bins, data, all, options, context).scores == by_columns);
}

// Here counts overflow their bits, and rounding is dithered.
TEST(Boosting, KeepsItsLimitsAndItsStepsOnManyRows) {
  Context context(1);
  const Dataset data = mixed_data(270'000, 2);
  BoostingOptions options;
  options.n_estimators = 2;
  options.max_leaf_nodes = 400;
  options.min_samples_leaf = 300;
  const BoostedFit fit =
      boost(bin_table(data.table, {}, 255, context), data, {all_rows(data.rows()), {}}, options, context);
  for (const Tree& tree : fit.trees) {
    EXPECT_EQ(tree.nodes.size(), 799);
    for (const Node& node : tree.nodes) EXPECT_GE(node.cover, 300);
  }
  const TreeEnsemble first(data.table.schema(), data.target, EnsembleKind::boosting, {fit.trees[0]}, {0},
                           Link::logistic);
  const Matrix steps = first.scores(data.table, context);
  const Derivatives exact = row_derivatives(data, Matrix(data.rows(), 1, fit.base[0]));
  std::map<double, std::pair<double, double>> sums;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    auto& sum = sums[steps(row, 0)];
    sum = {sum.first + exact.gradients(row, 0), sum.second + exact.hessians(row, 0)};
  }
  for (const auto& [step, sum] : sums) EXPECT_NEAR(step, -0.1 * sum.first / sum.second, 4e-4);
}

TEST(Forest, ScoresEachRowByTheTreesThatDidNotDrawIt) {
  Context context(2);
  Dataset data = mixed_data(300, 3);
  for (Row row = 0; row < data.rows(); ++row) data.groups.push_back(7 * (row / 3));
  for (const char* voting : {"probability", "plain", "weighted"}) {
    const auto options = make_options<ForestOptions>({{"n_estimators", std::int64_t{5}},
                                                      {"oob_score", true},
                                                      {"voting", voting},
                                                      {"min_samples_leaf", std::int64_t{3}}});
    const ForestFit fit = fit_forest(data, options, context);
    Matrix sums(data.rows(), 3);
    std::vector<double> votes, accuracies;
    for (std::size_t i = 0; i < 5; ++i) {
      const Tree& tree = fit.model->trees()[i];
      const Matrix own =
          TreeEnsemble(data.table.schema(), data.target, EnsembleKind::tree, {tree}, {0, 0, 0}, Link::identity)
              .predict(data.table, context);
      const std::vector<std::uint32_t> counts = bag_counts(data, options, i);
      double right = 0;
      for (Row row = 0; row < data.rows(); ++row) {
        EXPECT_EQ(counts[row], counts[row / 3 * 3]);
        for (std::size_t k = 0; k < 3 && counts[row] == 0; ++k) sums(row, k) += own(row, k);
        right += counts[row] == 0 && own(row, static_cast<std::size_t>(data.y[row])) > 0 ? 1 : 0;
      }
      votes.push_back(own(0, 0) + own(0, 1) + own(0, 2));
      accuracies.push_back(right / static_cast<double>(std::count(counts.begin(), counts.end(), 0)));
    }
    const double all = std::accumulate(accuracies.begin(), accuracies.end(), 0.0);
    for (std::size_t i = 0; i < 5; ++i) {
      EXPECT_NEAR(votes[i], options.voting == Voting::weighted ? accuracies[i] / all : 0.2, 1e-12);
    }
    for (Row row = 0; row < data.rows(); ++row) {
      const double voted = sums(row, 0) + sums(row, 1) + sums(row, 2);
      EXPECT_NEAR(std::isnan(fit.oob_predictions(row, 1)) ? -1 : fit.oob_predictions(row, 1),
                  voted > 0 ? sums(row, 1) / voted : -1, 1e-12);
    }
  }
}

TEST(Forest, KeepsATreeToTheColumnsDrawnForIt) {
  Context context(1);
  const Dataset data = mixed_data(300, 0);
  const auto options = make_options<ForestOptions>(
      {{"draw_features", "tree"}, {"max_features", 0.34}, {"n_estimators", std::int64_t{6}}});
  const auto model = fit_forest(data, options, context).model;
  for (std::size_t i = 0; i < 6; ++i) {
    Rows used;
    for (const Node& node : model->trees()[i].nodes) {
      if (!node.is_leaf() && std::count(used.begin(), used.end(), node.column) == 0) used.push_back(node.column);
    }
    std::sort(used.begin(), used.end());
    EXPECT_EQ(used.size(), 3);
    EXPECT_EQ(used, tree_columns(data, options, i));
  }
}

}  // namespace
}  // namespace winze
