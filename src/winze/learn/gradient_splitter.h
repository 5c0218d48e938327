#pragma once

#include "winze/learn/gradient_cuts.h"

namespace winze {

// Boosting's criterion: the fall in a second-order estimate of the loss, found from histograms of gradients. A node's
// value is its Newton step. Only the smaller child's histogram is summed; the larger's is the parent's less that.
class GradientSplitter final : public Splitter {
 public:
  GradientSplitter(const Bins& bins, const GradientCells& gradients, int least_rows, Context& context);

  // The columns that the next trees may split on.
  void use_columns(std::span<const std::uint32_t> columns);

  std::size_t width() const override { return 1; }
  void examine_root(Bud& root, Tree& tree) override;
  void examine_children(const Bud& parent, Bud& left, Bud& right, Tree& tree) override;

 private:
  struct NodeSums {
    Cell total = 0;
    Cell left = 0;  // of its best split
    Cell* histogram = nullptr;
  };

  Cell* take_histogram();
  void release(Cell*& histogram);
  bool can_split(const Bud& bud) const;
  bool sum_in_parts(std::span<const Row> rows, Cell* histogram);
  void search(Bud& summed, Bud* derived);
  void choose(Bud& bud, std::span<GradientCut> candidates);
  GradientCuts cuts_of(const Bud& bud) const;
  void set_value(const Bud& bud, Tree& tree) const;

  const Bins& bins_;
  const GradientCells& gradients_;
  int least_rows_;
  Context& context_;
  HistogramLayout layout_;
  std::size_t capacity_ = 0;  // of each histogram
  std::vector<CellBuffer> histograms_;
  std::vector<Cell*> unused_;
  std::vector<NodeSums> nodes_;
  bool has_levels_;
  double chance_rise_ = 0;
  CutRules rules_{};  // at the root
  std::vector<GradientCut> candidates_;
};

}  // namespace winze
