#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "winze/kernels/op.h"

// Scores one column against sixteen others at once: each vector lane is a candidate of its own, so there is no sum
// across lanes, and the scores are the same at any vector width.
namespace winze {

inline constexpr std::size_t tile_width = 16;

// A candidate's seven cuts are quantiles of its values on this many first rows, so rows must come shuffled.
inline constexpr std::size_t cut_rows = 31;

// A row's gradient and hessian in one word, so that one masked add sums both.
inline constexpr int largest_screen_gradient = 127;
inline constexpr int largest_screen_hessian = 15;
inline constexpr int screen_hessian_bits = 14;
constexpr std::int32_t pack_gradient(int gradient, int hessian) {
  return gradient * (1 << screen_hessian_bits) + hessian;
}

// One step of a formula in postfix order. Op::column reads a view of the single column or of the tile.
struct PairStep {
  Op op = Op::constant;
  bool from_tile = false;
  std::uint16_t view = 0;
  float constant = 0;
};

struct PairOperands {
  std::span<const float* const> single;     // for each view, a value per row
  std::span<const float* const> tile;       // for each view, `tile_width` values per row
  std::span<const std::int32_t> gradients;  // packed, one per row; at least `cut_rows`
};

// For each of the tile's columns: the sum over eight bins of G^2 / H, less that of all rows together.
// Missing values fall in the top bin. `scratch` is reused between calls.
void score_tile(std::span<const PairStep> formula, const PairOperands& operands, std::span<float, tile_width> scores,
                std::vector<float>& scratch);

}  // namespace winze
