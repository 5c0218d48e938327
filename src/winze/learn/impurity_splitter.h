#pragma once

#include "winze/base/random.h"
#include "winze/learn/cut_finder.h"

namespace winze {

// The criterion of single trees, forests and AdaBoost: the fall in Gini impurity, entropy or squared error. A node's
// values are its mean target or its share of each class.
class ImpuritySplitter final : public Splitter {
 public:
  // `shares_work` lets a large node's columns be searched on several threads.
  ImpuritySplitter(const TreeProblem& problem, bool shares_work, Context& context);

  // For the next tree: the rows that it learns from, and the weight of one copy of each.
  void weigh(std::span<const Row> rows, FunctionRef<double(Row)> copy_weight);

  // A row's weight as the tree has it: rounded, so that sums of these are exact.
  double weight(Row row) const { return of_row_[row].weight * weight_unit_; }

  // Each node then looks at `count` of these columns, drawn at random from those that can cut it.
  // Without this call it looks at all, and a tie goes to the first.
  void draw_columns(std::vector<std::uint32_t> columns, std::size_t count, Random random);

  std::size_t width() const override { return problem_.data.target.outputs(); }
  void examine_root(Bud& root, Tree& tree) override { examine(root, {}, tree); }
  void examine_children(const Bud& parent, Bud& left, Bud& right, Tree& tree) override;

 private:
  void examine(Bud& bud, const std::vector<std::uint32_t>& spent_above, Tree& tree);
  double sum_values(std::span<const Row> rows, std::span<double> values);
  double sum_two_classes(std::span<const Row> rows, std::span<double> values);
  double sum_classes(std::span<const Row> rows, std::span<double> values);
  void try_columns(const NodeView& view, Bud& bud);
  void find_cuts(const NodeView& view, std::span<const std::uint32_t> columns);
  double gain(const Cut& cut, double impurity) const;
  double chance_merit(double impurity) const;
  const Trial* best_trial(double impurity) const;

  const TreeProblem& problem_;
  Context& context_;
  std::vector<Amount> of_row_;
  double weight_unit_ = 1;
  double value_unit_ = 1;
  double total_weight_ = 0;
  double even_weight_ = 0;  // of every copy of every row, if all are the same
  std::vector<std::uint32_t> columns_;
  std::size_t columns_per_node_;
  std::optional<Random> random_;
  std::vector<std::uint32_t> batch_;
  std::vector<char> is_spent_;  // of each column, at the node being examined

  NodeRows node_{};  // the one being examined, and what it points to
  std::vector<Amount> amounts_;
  std::vector<Amount> counts_;
  std::vector<ClassRun> runs_;
  std::vector<CutFinder> finders_;  // one for each thread; the first gathers the trials of all
};

}  // namespace winze
