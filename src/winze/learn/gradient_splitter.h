#pragma once

#include "winze/learn/gradient_cells.h"
#include "winze/learn/grower.h"

namespace winze {

// Boosting's criterion: the fall in a second-order estimate of the loss, found from histograms of gradients. A node's
// value is its Newton step. Only the smaller child's histogram is summed; the larger's is the parent's less that.
class GradientSplitter final : public Splitter {
 public:
  GradientSplitter(const Bins& bins, const GradientCells& gradients, int least_rows, Context& context);

  // The columns that the next trees may split on.
  void use_columns(std::vector<std::uint32_t> columns);

  std::size_t width() const override { return 1; }
  void examine_root(Bud& root, Tree& tree) override;
  void examine_children(const Bud& parent, Bud& left, Bud& right, Tree& tree) override;

 private:
  struct alignas(64) Line {
    std::array<Cell, panel_width> cells;
  };
  struct Panel {
    std::size_t first;  // among the columns in use
    std::size_t columns;
    std::size_t bins;
    std::size_t offset;  // in a histogram
  };
  struct NodeSums {
    Cell total = 0;
    Cell left = 0;  // of its best split
    Cell* histogram = nullptr;
  };
  struct Candidate {
    Split split;
    Cell left = 0;
  };

  Cell* take_histogram();
  void release(Cell*& histogram);
  bool can_split(const Bud& bud) const;
  void add_rows(const Panel& panel, std::span<const Row> rows, Cell* histogram) const;
  bool sum_in_parts(std::span<const Row> rows, Cell* histogram);
  void search(Bud& summed, Bud* derived);
  void choose(Bud& bud, std::span<Candidate> candidates);
  Candidate best_in(const Panel& panel, const Bud& bud) const;
  Candidate cut_numbers(std::uint32_t column, const Cell* cells, std::int32_t cut, Cell total) const;
  Candidate cut_levels(std::uint32_t column, const Cell* cells, const Bud& bud) const;
  double gain(Cell left, Cell total, double more_l2) const;
  void set_value(const Bud& bud, Tree& tree) const;

  const Bins& bins_;
  const GradientCells& gradients_;
  int least_rows_;
  Context& context_;
  CutRules rules_{};
  std::vector<std::uint32_t> columns_;
  std::vector<const std::uint8_t*> codes_;
  std::vector<Panel> panels_;
  std::size_t cells_ = 0;  // in a histogram of the columns in use
  std::size_t capacity_ = 0;
  std::vector<std::unique_ptr<Line[]>> histograms_;
  std::vector<Cell*> unused_;
  std::vector<NodeSums> nodes_;
  std::vector<Candidate> candidates_;
};

}  // namespace winze
