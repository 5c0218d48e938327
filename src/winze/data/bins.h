#pragma once

#include "winze/data/table.h"

namespace winze {

// Codes fit a byte up to this `max_bins`, which is all that boosting takes, and two bytes up to the next.
inline constexpr int narrow_bins = 255;
inline constexpr int wide_bins = 65'535;

// How a column's values map to bins. Bin 0 holds missing values.
struct Binning {
  std::size_t bins = 1;  // bin 0 included
  bool is_category = false;
  std::vector<double> edges;   // of numbers: bin b takes what is above edges[b - 2], up to and including edges[b - 1]
  std::vector<double> values;  // where no two numbers share a bin: that of bin b is values[b - 1]
  // Of a category: bin b holds levels[b - 1], the heaviest first. With `last_is_shared`, the last bin holds every
  // level that is not listed: those that are rare among many, or that do not fit.
  std::vector<std::uint32_t> levels;
  bool last_is_shared = false;

  // A threshold about midway between two bins of numbers. With no bin on the right, one that no number exceeds.
  double threshold(std::size_t last_left, std::size_t first_right) const;
  // The last bin whose numbers are all at or below such a threshold.
  std::size_t last_bin_within(double threshold) const;
};

// A bin for each row. Immutable and cheap to copy.
class BinnedColumn {
 public:
  // One byte a row for up to 256 bins, else two.
  BinnedColumn(std::shared_ptr<const Binning> binning, std::shared_ptr<const void> codes, std::size_t rows)
      : binning_(std::move(binning)), codes_(std::move(codes)), rows_(rows) {}

  const Binning& binning() const { return *binning_; }
  std::size_t bins() const { return binning_->bins; }
  std::size_t size() const { return rows_; }

  bool is_narrow() const { return bins() <= narrow_bins + 1; }
  const std::uint8_t* narrow() const { return static_cast<const std::uint8_t*>(codes_.get()); }
  const std::uint16_t* wide() const { return static_cast<const std::uint16_t*>(codes_.get()); }
  std::size_t operator[](std::size_t row) const { return is_narrow() ? narrow()[row] : wide()[row]; }

  // Calls `use` with a pointer to the codes, whichever their width.
  template <class Use>
  auto with_codes(const Use& use) const {
    return is_narrow() ? use(narrow()) : use(wide());
  }
  // Writes the bin of each of the rows.
  template <class Out>
  void gather(std::span<const Row> rows, Out* out) const {
    with_codes([&](const auto* codes) { gather_from(codes, rows, out); });
  }

  BinnedColumn take(std::span<const Row> rows) const;

 private:
  template <class Code, class Out>
  static void gather_from(const Code* codes, std::span<const Row> rows, Out* out) {
    const std::size_t count = rows.size();
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<Out>(codes[rows[i]]);
  }

  std::shared_ptr<const Binning> binning_;
  std::shared_ptr<const void> codes_;
  std::size_t rows_;
};

using Bins = std::vector<BinnedColumn>;

// At most `max_bins` bins of about equal weight, besides that of missing values. `weights` may be empty; whole weights
// give the edges that repeated rows would. A long column's edges come from a sample.
BinnedColumn bin_column(const Column& column, std::span<const double> weights, int max_bins);

// The same for every column, read in place whatever its memory layout.
Bins bin_table(const Table& table, std::span<const double> weights, int max_bins, Context& context);

// Quicker, for numbers in random order: the edges come from the first `edge_rows` of them, unweighted.
BinnedColumn bin_shuffled(const Column& column, std::size_t edge_rows, int max_bins);

// For a category with more levels than `binned` keeps apart: further columns of as many bins, which keep apart the next
// heaviest levels in turn. Otherwise nothing.
Bins further_levels(const Column& column, std::span<const double> weights, const BinnedColumn& binned, int max_bins);

// Whether weights can stand for copies of rows: all are whole, and their sum is a possible number of rows.
bool counts_copies(std::span<const double> weights);

}  // namespace winze
