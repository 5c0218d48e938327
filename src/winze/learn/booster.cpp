#include "winze/learn/booster.h"

#include <numeric>

#include "winze/learn/draw.h"
#include "winze/learn/median.h"

namespace winze {
namespace {

constexpr std::size_t task_rows = 16'384;

// A leaf of a rare class has almost no hessian, and its Newton step would overshoot by far.
constexpr double largest_logit_step = 10;

}  // namespace

std::vector<double> base_scores(const BoostingRows& data, Loss loss) {
  if (loss == Loss::absolute_error) {
    std::vector<WeightedValue> values(data.train);
    for (std::size_t row = 0; row < data.train; ++row) values[row] = {data.y[row], data.weight(row)};
    return {weighted_median(values)};
  }
  std::vector<double> sums(data.target.outputs());
  double total = 0;
  for (std::size_t row = 0; row < data.train; ++row) {
    total += data.weight(row);
    if (loss == Loss::log_loss) {
      sums[static_cast<std::size_t>(data.y[row])] += data.weight(row);
    } else {
      sums[0] += data.weight(row) * (data.y[row] - data.y[0]);
    }
  }
  if (loss != Loss::log_loss) return {data.y[0] + sums[0] / total};
  // A class with no training row is given half of one.
  for (double& sum : sums) sum = std::log(sum > 0 ? sum / total : 0.5 / static_cast<double>(data.train));
  return sums.size() == 2 ? std::vector{sums[1] - sums[0]} : sums;
}

Booster::Booster(const BoostingRows& data, Matrix scores, const BoostingOptions& options, Context& context)
    : data_(data),
      options_(options),
      context_(context),
      loss_(loss_for(data.target, options.loss)),
      scores_(std::move(scores)),
      probabilities_(scores_.rows > 1 ? scores_.rows : 0, scores_.columns),
      columns_(all_rows(data.bins.size())),
      columns_per_tree_(share_of(options.colsample_bytree, data.bins.size())),
      rows_(scores_.columns),
      in_sample_(data.train),
      losses_(data.test),
      gradients_(data.y.first(data.train), data.weights.first(data.weights.empty() ? 0 : data.train), data.copies,
                 loss_, scores_.rows, options),
      splitter_(data.bins, gradients_, options.min_samples_leaf, context),
      grower_(data.bins, options.max_depth, options.max_leaf_nodes) {
  if (columns_per_tree_ >= columns_.size()) splitter_.use_columns(columns_);
}

void Booster::draw_rows(int round) {
  Random random{options_.seed, "boosted rows", static_cast<std::uint64_t>(round)};
  const auto limit = static_cast<std::uint64_t>(options_.subsample * 0x1p64);
  drawn_.resize(rows_.size());
  std::size_t taken = 0;
  for (Row row = 0; row < data_.train; ++row) {
    drawn_[taken] = rows_[row - taken] = row;
    taken += static_cast<std::size_t>(random.bits() < limit);
  }
  std::copy_n(rows_.begin(), data_.train - taken, drawn_.begin() + taken);
  std::iota(drawn_.begin() + data_.train, drawn_.end(), data_.train);
  in_sample_ = taken;
}

bool Booster::add_round(int round, std::vector<Tree>& trees) {
  const std::size_t trees_before = trees.size();
  const bool draws_rows = options_.subsample < 1;
  const bool draws_columns = columns_per_tree_ < columns_.size();
  if (draws_rows) draw_rows(round);
  if (scores_.rows > 1) {
    context_.for_blocks(data_.train, task_rows / 8, [&](std::size_t begin, std::size_t end) {
      to_probabilities({&scores_(0, begin), end - begin, scores_.rows, scores_.columns}, &probabilities_(0, begin));
    });
  }
  for (std::size_t score = 0; score < scores_.rows; ++score) {
    gradients_.fill((scores_.rows > 1 ? probabilities_ : scores_).row(score).data(), score, context_);
    if (draws_columns) {
      Random random{options_.seed, "boosted columns", round * scores_.rows + score};
      splitter_.use_columns(draw(columns_, columns_per_tree_, random));
    }
    if (draws_rows) {
      rows_ = drawn_;
    } else {
      std::iota(rows_.begin(), rows_.end(), 0);
    }
    Tree tree =
        grower_.grow(splitter_, std::span(rows_).first(in_sample_), std::span(rows_).subspan(in_sample_), context_);
    if (tree.nodes.size() == 1) continue;
    finish(tree, score);
    trees.push_back(std::move(tree));
  }
  return trees.size() > trees_before || draws_rows || draws_columns;
}

double Booster::median_residual(std::span<const Row> rows) const {
  std::vector<WeightedValue> residuals;
  residuals.reserve(rows.size());
  for (const Row row : rows) residuals.push_back({data_.y[row] - scores_(0, row), data_.weight(row)});
  return weighted_median(residuals);
}

// Turns Newton steps into the values to add, adds them, and gives every node its cover.
void Booster::finish(Tree& tree, std::size_t score) {
  const auto scores = static_cast<double>(scores_.rows);
  const double rate = options_.learning_rate * (scores > 1 ? (scores - 1) / scores : 1);
  tree.first_score = score;
  for (const Leaf& leaf : grower_.leaves()) {
    double step = loss_ == Loss::absolute_error ? median_residual(leaf.rows) : tree.values[leaf.node];
    if (loss_ == Loss::log_loss) step = std::clamp(step, -largest_logit_step, largest_logit_step);
    const double value = tree.values[leaf.node] = rate * step;
    double* own = scores_.row(score).data();
    for (const std::span<const Row> rows : {leaf.rows, leaf.carried}) {
#pragma GCC unroll 4
      for (const Row row : rows) own[row] += value;
    }
    double cover = data_.weights.empty() ? static_cast<double>(leaf.rows.size()) : 0;
    if (!data_.weights.empty()) {
      for (const Row row : leaf.rows) cover += data_.weights[row];
    }
    tree.nodes[leaf.node].cover = cover;
  }

  for (std::size_t index = tree.nodes.size(); index-- > 0;) {
    Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    node.cover = tree.nodes[node.left].cover + tree.nodes[node.right].cover;
    const double right_share = node.cover > 0 ? tree.nodes[node.right].cover / node.cover : 0.5;
    tree.values[index] = std::lerp(tree.values[node.left], tree.values[node.right], right_share);
  }
}

double Booster::test_loss() {
  context_.for_blocks(data_.test, task_rows, [&](std::size_t begin, std::size_t end) {
    block_losses(loss_, {&scores_(0, data_.train + begin), end - begin, scores_.rows, scores_.columns},
                 &data_.y[data_.train + begin], &losses_[begin]);
  });
  double loss = 0;
  double weight = 0;
  for (std::size_t i = 0; i < data_.test; ++i) {
    loss += losses_[i] * data_.weight(data_.train + i);
    weight += data_.weight(data_.train + i);
  }
  return weight > 0 ? loss / weight : missing;
}

}  // namespace winze
