#include "winze/explain/shap.h"

#include <unordered_map>

#include "winze/explain/node_means.h"
#include "winze/explain/shap_tree.h"

namespace winze {
namespace {

constexpr std::size_t splits_in_batch = 4096;
constexpr std::size_t few_rows = 32;  // up to here threads share out the trees, not the rows

bool leaves_sum_alike(const Tree& tree) {
  if (tree.width != 2) return false;
  const double sum = tree.values[tree.values.size() - 2] + tree.values.back();  // the last node is a leaf
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const std::span<const double> values = tree.values_at(i);
    if (tree.nodes[i].is_leaf() && std::abs(values[0] + values[1] - sum) > 1e-14 * std::abs(sum)) return false;
  }
  return true;
}

// The position of `item` in `items`, where it is added if new.
std::uint32_t position_of(std::size_t item, std::vector<std::size_t>& items,
                          std::unordered_map<std::size_t, std::uint32_t>& positions) {
  const auto [entry, is_new] = positions.try_emplace(item, static_cast<std::uint32_t>(items.size()));
  if (is_new) items.push_back(item);
  return entry->second;
}

}  // namespace

TreeShap::TreeShap(const TreeEnsemble& model, Context& context)
    : schema_(model.schema()),
      base_(model.base()),
      mirrored_(base_.size() == 2 && std::all_of(model.trees().begin(), model.trees().end(), leaves_sum_alike)) {
  const std::vector<Tree>& trees = model.trees();
  std::vector<std::vector<ShapLayout>> layouts(trees.size());
  std::vector<std::vector<double>> means(trees.size());
  context.for_each(trees.size(), [&](std::size_t t) {
    const std::vector<double> all_means = node_means(trees[t]);
    means[t].assign(all_means.data(), all_means.data() + trees[t].width);
    layouts[t].resize(trees[t].width);
    for (std::size_t k = mirrored_ ? 1 : 0; k < trees[t].width; ++k) {
      layouts[t][k] = lay_out_for_shap(trees[t], k, schema_);
    }
  });

  std::unordered_map<std::size_t, std::uint32_t> input_of;
  std::unordered_map<std::size_t, std::uint32_t> output_of;
  std::size_t splits = splits_in_batch;
  for (std::size_t t = 0; t < trees.size(); ++t) {
    context.check();
    for (std::size_t k = 0; k < trees[t].width; ++k) {
      const std::size_t score = trees[t].first_score + k;
      base_[score] += means[t][k];
      ShapLayout& layout = layouts[t][k];
      if (layout.tree.splits.empty()) continue;
      if (splits >= splits_in_batch) {
        batches_.emplace_back();
        output_of.clear();
        splits = 0;
      }
      splits += layout.tree.splits.size();
      for (ShapSplit& split : layout.tree.splits) {
        split.output = position_of(split.input * base_.size() + score, batches_.back().places, output_of);
        split.input = position_of(split.input, inputs_, input_of);
      }
      if (!rules_.contains(layout.points)) rules_[layout.points] = gauss_legendre_rule(layout.points);
      layout.tree.rule = &rules_[layout.points];
      batches_.back().trees.push_back(std::move(layout.tree));
    }
  }
}

void TreeShap::explain_block(const Table& table, std::size_t begin, std::size_t end, Matrix& values,
                             Context& context) const {
  const std::size_t rows = end - begin;
  const std::size_t stride = rows == 1 ? 1 : (rows + shap_row_step - 1) / shap_row_step * shap_row_step;
  std::vector<double> inputs(inputs_.size() * stride);
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::span<double> input(inputs.data() + i * stride, rows);
    table[inputs_[i]].read(begin, input);
    if (!schema_[inputs_[i]].is_category()) continue;
    for (double& level : input) level = std::isnan(level) ? 0 : level + 1;
  }
  const auto sum_batch = [&](const Batch& batch, std::vector<double>& sums) {
    sums.assign(batch.places.size() * stride, 0);
    if (rows == 1) return add_shap_of_row(batch.trees, inputs.data(), sums.data());
    add_shap_of_rows(batch.trees, inputs.data(), sums.data(), stride);
  };
  const bool shares_trees = table.rows() <= few_rows && batches_.size() * stride >= 8;
  std::vector<std::vector<double>> sums(shares_trees ? batches_.size() : 1);
  if (shares_trees) context.for_each(batches_.size(), [&](std::size_t b) { sum_batch(batches_[b], sums[b]); });
  for (std::size_t b = 0; b < batches_.size(); ++b) {
    context.check();
    std::vector<double>& own = sums[shares_trees ? b : 0];
    if (!shares_trees) sum_batch(batches_[b], own);
    const std::vector<std::size_t>& places = batches_[b].places;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < places.size(); ++i) values(begin + row, places[i]) += own[i * stride + row];
    }
  }
  for (std::size_t row = begin; row < end && mirrored_; ++row) {
    for (const std::size_t column : inputs_) values(row, 2 * column) = 0 - values(row, 2 * column + 1);
  }
}

ShapValues TreeShap::explain(const Table& table, Context& context) const {
  const Table conformed = conform(table, schema_);
  const std::size_t rows = conformed.rows();
  ShapValues shap{conformed.names(), base_, Matrix(rows, schema_.size() * base_.size())};
  const std::size_t steps = (rows + few_rows - 1) / few_rows;
  const std::size_t block = few_rows * std::clamp<std::size_t>(steps / (2 * context.threads()), 1, 8);
  context.for_blocks(rows, block, [&](std::size_t begin, std::size_t end) {
    context.progress("computing SHAP values", begin, rows);
    explain_block(conformed, begin, end, shap.values, context);
  });
  return shap;
}

Importance shap_importance(const ShapValues& shap) {
  Importance importance{"mean absolute SHAP value", shap.names, std::vector<double>(shap.names.size())};
  for (std::size_t row = 0; row < shap.values.rows; ++row) {
    for (std::size_t name = 0; name < shap.names.size(); ++name) {
      for (std::size_t score = 0; score < shap.base.size(); ++score) {
        importance.values[name] += std::abs(shap.at(row, name, score));
      }
    }
  }
  for (double& value : importance.values) value /= static_cast<double>(std::max<std::size_t>(shap.values.rows, 1));
  return importance;
}

}  // namespace winze
