#pragma once

#include "winze/kernels/histogram.h"
#include "winze/learn/bundles.h"

namespace winze {

// Cells for histograms, aligned for vectors and not initialised.
class CellBuffer {
 public:
  explicit CellBuffer(std::size_t cells = 0) : lines_(new Line[cells / panel_width + 1]) {}
  Cell* data() const { return lines_[0].cells.data(); }

 private:
  struct alignas(64) Line {
    std::array<Cell, panel_width> cells;
  };
  std::unique_ptr<Line[]> lines_;
};

// One lane of a panel: a column, or a bundle of columns.
struct Lane {
  enum class Kind { numbers, levels, bundle };

  Kind kind;
  std::uint32_t index;  // of the column, or among the layout's unbundlings
  std::size_t bins;
  const std::uint8_t* codes;
  const std::uint8_t* in_rows;  // its first code in the copy by rows, if there is one
};

struct Panel {
  std::array<Lane, panel_width> lanes;
  std::size_t width;
  std::size_t bins;
  std::size_t offset;  // in a histogram

  std::size_t cells() const { return bins * panel_width; }
};

// Turns a bundle's lane into panels of its members.
struct Unbundling {
  struct Move {
    std::uint32_t from;  // in the bundle's lane
    std::uint32_t to;
  };
  struct Rest {
    std::uint32_t to;         // the usual bin, which gets what is left of the total
    std::uint32_t moves_end;  // of this member
  };
  std::vector<Panel> panels;
  std::vector<Move> moves;
  std::vector<Rest> rests;
  CellBuffer cells;

  // Valid until the next call.
  const Cell* apply(const Cell* lane, Cell total) const;
};

// Where the histogram of each column that a tree may use lies.
class HistogramLayout {
 public:
  // For sums over the first `rows` rows.
  HistogramLayout(const Bins& bins, std::size_t rows, Context& context);

  void use_columns(std::span<const std::uint32_t> columns);

  // `rows` are some of those of a node that has `node_rows`.
  void add_rows(const Panel& panel, std::span<const Row> rows, std::size_t node_rows, const Cell* cells,
                Cell* histogram) const;

  const std::vector<Panel>& panels() const { return panels_; }
  const Unbundling& unbundling(const Lane& lane) const { return unbundlings_[lane.index]; }
  std::size_t lanes() const { return lanes_.size(); }
  std::size_t cells() const { return panels_.empty() ? 0 : panels_.back().offset + panels_.back().cells(); }

 private:
  void copy_by_rows(Context& context);
  const std::uint8_t* in_rows(std::size_t source) const;
  Lane lane_of(std::uint32_t column) const;
  Unbundling plan(const Bundle& bundle, std::vector<Lane>& members) const;

  const Bins& bins_;
  std::size_t rows_;
  std::vector<Bundle> bundles_;
  std::vector<std::int32_t> bundle_of_;  // of each column, or -1
  std::vector<std::uint32_t> member_of_;
  // A large table is also kept row by row, where a thinly spread node touches far less memory.
  std::unique_ptr<std::uint8_t[]> by_rows_;
  std::size_t row_width_ = 0;
  std::vector<std::int32_t> place_in_row_;  // of each column, then of each bundle; -1 for none
  std::vector<Lane> lanes_;
  std::vector<Panel> panels_;
  std::vector<Unbundling> unbundlings_;
};

}  // namespace winze
