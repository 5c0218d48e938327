#pragma once

#include <array>

#include "winze/learn/grower.h"
#include "winze/learn/tree_problem.h"

namespace winze {

struct NodeView {
  const NodeRows& sums;
  std::span<const Row> rows;
};

// One way to order a node's rows by a column, and the best cut in that order.
struct Trial {
  std::uint32_t column;
  // On numbers, 1 if missing values go left. On a category, the class run by whose share the levels are ordered.
  std::uint32_t variant;
  Cut cut;
  double luck = 0;  // see `level_luck`
};

// Turns columns of any kind into orderings for the kernels, and the chosen cut back into a split. For one thread.
class CutFinder {
 public:
  explicit CutFinder(const TreeProblem& problem) : problem_(&problem) {}

  // Adds to the trials.
  void try_columns(const NodeView& node, std::span<const std::uint32_t> columns, const Context& context);
  std::vector<Trial>& trials() { return trials_; }
  const std::vector<Trial>& trials() const { return trials_; }

  // Whether the last node's every threshold was tried.
  bool was_exact() const { return is_exact_; }

  Split split_for(const NodeView& node, const Trial& trial);

 private:
  struct Level {
    double order;
    std::int32_t bin;
  };

  void read_keys(const NodeView& node, std::uint32_t column);
  void order_levels(const NodeView& node, std::uint32_t column, std::size_t run);
  void try_levels(const NodeView& node, std::uint32_t column);
  void try_keys(const NodeView& node, std::uint32_t column, std::uint32_t variant);
  std::int64_t* next_ordering(const NodeView& node, std::uint32_t column, std::uint32_t variant);
  void cut_waiting(const NodeView& node);

  const TreeProblem* problem_;
  std::vector<Trial> trials_;
  std::vector<std::int32_t> keys_;
  bool is_exact_ = true;
  bool has_few_rows_ = false;
  std::size_t waiting_ = 0;  // the last trials, whose keys are in `few_keys_`
  alignas(64) std::array<std::int64_t, few_rows * few_orderings> few_keys_{};
  CutScratch scratch_;
  std::vector<Amount> level_sums_;  // all 0 between calls
  std::vector<std::int32_t> key_of_bin_;
  std::vector<Level> levels_;
};

}  // namespace winze
