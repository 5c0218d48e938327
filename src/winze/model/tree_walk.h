#pragma once

#include "winze/base/matrix.h"
#include "winze/data/table.h"
#include "winze/model/tree.h"

namespace winze {

// Prediction for trees of any size, and for single rows. Many walks from root to leaf advance in turn without
// branching, so that they hide each other's waits for memory.
class TreeWalk {
 public:
  TreeWalk(const std::vector<Tree>& trees, std::size_t columns);

  // `trees` are those that it was made from.
  void add_scores(const std::vector<Tree>& trees, const Table& table, Matrix& scores, Context& context) const;

 private:
  struct Step {
    // The bits of a threshold, or a bit for each level that goes right, or an index into `large_sets_`. In a leaf, a
    // NaN that holds the node's index in its tree: no value exceeds it.
    std::uint64_t operand;
    std::uint32_t left;  // the right child follows it; a leaf leads to itself
    std::uint32_t slot;  // of the column among those in use, above the flags
  };
  struct Walker {
    std::uint32_t step;
    std::uint16_t row;
    std::uint16_t number;
  };

  Step step_for(const Tree& tree, const Node& node, std::uint32_t slot);
  bool goes_right(const Step& step, double value) const;
  template <bool numbers_only>
  void walk(std::span<Walker> walkers, const double* values, std::uint32_t* ends) const;
  void add_block(const std::vector<Tree>& trees, const Table& table, std::size_t begin, std::size_t end, Matrix& scores,
                 const Context& context) const;

  std::vector<Step> steps_;
  std::vector<std::uint32_t> roots_;
  std::vector<std::size_t> columns_;  // of each slot
  std::vector<std::vector<std::uint32_t>> large_sets_;
  bool has_categories_ = false;
};

}  // namespace winze
