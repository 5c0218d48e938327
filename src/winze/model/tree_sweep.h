#pragma once

#include <optional>

#include "winze/base/matrix.h"
#include "winze/data/table.h"
#include "winze/kernels/edge_search.h"
#include "winze/kernels/leaves.h"
#include "winze/model/tree.h"

namespace winze {

// Prediction for many rows by small trees. Each value becomes a byte, its place among the model's thresholds, and
// every split is then put to a whole block of rows at once.
class TreeSweep {
 public:
  // Nothing if a tree has more leaves, or a split more levels, than a byte can number, or if a column would need many
  // bytes.
  static std::optional<TreeSweep> make(const std::vector<Tree>& trees, const Schema& schema);

  void add_scores(const Table& table, Matrix& scores, Context& context) const;

 private:
  // One byte made from a column, which has several if one cannot tell all its splits apart.
  // Byte 0 is missing. Then come the stretches between thresholds; or any other level, then each named one.
  struct Source {
    std::size_t column;
    EdgeSearch thresholds;
    std::vector<std::uint8_t> byte_of_level;
  };
  struct SmallTree {
    std::vector<ByteSplit> splits;
    std::vector<double> values;  // of every leaf for one score, then for the next
    std::size_t first_score;
    std::size_t width;
  };
  struct Marks;

  ByteSplit byte_split(const Tree& tree, const Node& node, const Marks& marks, std::uint32_t source);
  SmallTree small_tree(const Tree& tree, const std::vector<Marks>& marks, std::span<const std::uint32_t> source_of);
  void read_bytes(const Table& table, std::size_t first, std::size_t rows, std::uint8_t* bytes) const;
  void add_leaves(const std::uint8_t* bytes, std::size_t rows, double* sums) const;

  std::vector<Source> sources_;
  std::vector<SmallTree> trees_;
  std::vector<ByteSet> sets_;
};

}  // namespace winze
