#pragma once

#include <optional>

#include "winze/data/bins.h"
#include "winze/model/tree.h"

namespace winze {

struct Split {
  std::int32_t column = -1;  // -1 where none is worth making
  double gain = 0;
  bool missing_left = false;
  // On numbers, the known bins on either side of the cut; `first_right` is past the last bin if there is none.
  std::uint32_t last_left = 0;
  std::uint32_t first_right = 0;
  // On a category, the bins that go left, of which none is bin 0 or shared.
  std::vector<std::uint16_t> left_bins = {};
};

// A node that has not been split, or not yet.
struct Bud {
  std::int32_t node = 0;
  int depth = 0;
  std::span<Row> rows;     // learnt from; they keep their order
  std::span<Row> carried;  // only sent along, to find their leaves
  bool may_split = true;
  Split split = {};
  std::vector<std::uint32_t> spent_columns = {};  // for the splitter: those that can cut nothing below this node
};

// The criterion of a learner: it fills in a new node's values and statistics and, if the node may split, finds how.
class Splitter {
 public:
  virtual ~Splitter() = default;
  virtual std::size_t width() const = 0;
  virtual void examine_root(Bud& root, Tree& tree) = 0;
  virtual void examine_children(const Bud& parent, Bud& left, Bud& right, Tree& tree) = 0;
};

struct Leaf {
  std::int32_t node;
  std::span<const Row> rows;
  std::span<const Row> carried;
};

// Grows the trees of every learner. With a limit on leaves the largest gain is taken first; else it goes depth first,
// which keeps the rows at hand in the cache.
class Grower {
 public:
  // `shares_work` lets the rows of a large node be divided on several threads.
  Grower(const Bins& bins, std::optional<int> max_depth, std::optional<int> max_leaves, bool shares_work = true)
      : bins_(bins), max_depth_(max_depth), max_leaves_(max_leaves), shares_work_(shares_work) {}

  // Reorders `rows` and `carried` so that those of each leaf lie together.
  Tree grow(Splitter& splitter, std::span<Row> rows, std::span<Row> carried, Context& context);

  // For a tree that is the whole of the work: reports the share of its rows that have reached a leaf.
  void report_as(std::string_view stage) { stage_ = stage; }

  // Of the last tree grown.
  const std::vector<Leaf>& leaves() const { return leaves_; }

 private:
  void record(const Bud& bud);
  Tree finished();
  std::pair<Bud, Bud> divide(const Bud& parent, Context& context);
  std::size_t partition(std::span<Row> rows, const Split& split, std::int32_t last_left, Context& context);
  std::size_t deal(std::span<Row> rows, const Split& split, std::int32_t last_left, Row* right) const;

  const Bins& bins_;
  std::optional<int> max_depth_;
  std::optional<int> max_leaves_;
  bool shares_work_;
  std::string_view stage_;
  Tree tree_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> cut_bins_;  // on either side of each split, in the order made
  std::vector<Bud> frontier_;
  std::vector<Leaf> leaves_;
  Rows spare_;
  std::vector<std::uint8_t> bin_goes_left_;  // during a split on a category; else all 0
};

}  // namespace winze
