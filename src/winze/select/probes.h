#pragma once

#include "winze/select/score_tester.h"

namespace winze {

// The ways in which one column might bear on a target. Values have a weighted mean of 0 and a variance of 1.
struct ColumnProbes {
  // Uncorrelated: a number's rank, then whether it is missing, then the rank's square and cube; or contrasts between a
  // category's levels, of which the rarer are pooled.
  std::vector<std::vector<float>> shapes;
  std::size_t plain_shapes = 0;  // the first shapes, which are all that a very wide table can afford
  std::vector<float> linear;     // a number as it is; empty for a category or a constant
  Cells cells;
};

// An orthonormal basis of the constant and of every shape of these columns.
Directions separate_effects(std::span<const ColumnProbes* const> columns, const ScoreTester& tester);

// A dataset, or a sample of a long one, ready for testing its columns alone and in pairs.
struct Probes {
  Probes(const Dataset& data, std::uint64_t seed, Context& context);

  Dataset sample;  // with many classes, they are pooled into a few
  ScoreTester tester;
  Directions target;
  std::vector<ColumnProbes> columns;
};

struct Finding {
  double share = 0;  // of the target's variance
  double p_value = 1;
  std::int32_t partner = -1;
};

// Each column by itself: a trend, a curve, or any difference between its cells.
std::vector<Finding> test_alone(const Probes& probes, const Directions& target, Context& context);

}  // namespace winze
