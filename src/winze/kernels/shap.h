#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// TreeSHAP as an integral. If each column is known with probability t, a row follows its own branch at a split on a
// known column and divides by training weight at the others. A column's Shapley value is the integral over t of what
// knowing it changes, a polynomial that Gauss-Legendre points give exactly. Every factor is a probability, so depth
// costs no accuracy.
namespace winze {

// Points t in (0, 1), with each point's weight divided by t(1 - t). Padded to a multiple of 8 with weights of zero.
struct ShapRule {
  std::size_t size = 0;
  std::vector<double> points;
  std::vector<double> weights;
};

// The branches of split i are edges 2i + 1 (left) and 2i + 2; edge 0 leads to the root. The edges on the path being
// walked also have slots: 2d + 1 and 2d + 2 for a split at depth d.
struct ShapSplit {
  double threshold = 0;
  double left_share = 0;
  double reach[2] = {};  // of each branch: the product of the shares at this column's splits, down to here
  double value[2] = {};  // of each branch: its leaf's value, or 1 where another split follows
  std::uint32_t input = 0;
  std::uint32_t output = 0;
  std::uint32_t edge = 0;  // that leads here
  std::uint32_t slot = 0;
  std::uint32_t earlier_edge = 0;  // taken at the last split above on the same column, or 0
  std::uint32_t earlier_slot = 0;
  std::int32_t level_bits = -1;  // on a category: where its words start. Bit 0 is for missing, bit l + 1 for level l
  bool missing_left = false;
  bool many_levels = false;  // whether it has more than one word

  std::uint32_t left_slot() const { return (slot + 1) / 2 * 2 + 1; }
};

// A tree with one value in each leaf.
struct ShapTree {
  std::vector<ShapSplit> splits;          // children before their parent, left before right
  std::vector<std::int32_t> walk;         // depth first: i on the way down to split i, ~i on the way back
  std::vector<std::uint64_t> level_bits;  // set for the levels that go left
  std::size_t slots = 1;
  const ShapRule* rule = nullptr;
};

// `add_shap_of_rows` takes a multiple of this.
inline constexpr std::size_t shap_row_step = 8;

// Adds the trees' Shapley values to `outputs`. Both arrays hold `rows` values for one input or output, then the next's.
// A category's input is its level + 1, and 0 if missing.
void add_shap_of_rows(std::span<const ShapTree> trees, const double* inputs, double* outputs, std::size_t rows);

// The same bytes for a single row, with the rule's points across the vector.
void add_shap_of_row(std::span<const ShapTree> trees, const double* inputs, double* outputs);

}  // namespace winze
