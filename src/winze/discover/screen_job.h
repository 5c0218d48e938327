#pragma once

#include <string>

#include "winze/base/context.h"
#include "winze/kernels/pair_screen.h"

namespace winze {

struct ScreenHit {
  float gain;  // over the better of its two columns
  std::uint32_t first;
  std::uint32_t second;
  std::uint32_t form;

  bool operator==(const ScreenHit&) const = default;
  // Best first; ties go to the lower columns.
  bool operator<(const ScreenHit& other) const;
};

// All that the pair screen needs, so that it can run on any machine. A block is one tile of second columns, paired
// with every earlier column among the first `anchors`; no block depends on another.
struct ScreenJob {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint32_t anchors = 0;
  std::uint32_t kept = 0;       // hits that a block returns for each gradient
  std::vector<PairStep> steps;  // the forms, end to end
  std::vector<std::uint32_t> form_ends;
  std::vector<float> values;            // by view, column and row
  std::vector<std::int32_t> gradients;  // packed, by gradient and row

  std::size_t blocks() const { return (columns + tile_width - 1) / tile_width; }
  std::size_t gradient_count() const { return gradients.size() / rows; }
  std::size_t pairs() const;

  // For each gradient in turn, `kept` hits, best first; unused places have a gain of 0.
  std::vector<ScreenHit> run_block(std::size_t block, const std::vector<float>& column_scores, Context& context) const;
  // What each column scores alone, by gradient and column.
  std::vector<float> column_scores() const;

  // For the same version of winze on a machine of the same byte order.
  // Once `seconds` have passed, whoever runs the job skips every block but the first.
  std::string to_bytes(double seconds) const;
  static ScreenJob from_bytes(std::string_view bytes);
};

std::vector<ScreenHit> hits_from_bytes(std::string_view bytes);

}  // namespace winze
