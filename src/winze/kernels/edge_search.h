#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace winze {

// Finds the places of many values among ascending edges, sixteen comparisons at a step.
class EdgeSearch {
 public:
  explicit EdgeSearch(std::span<const double> edges);

  // One more than the number of edges below each value, or 0 for NaN. No value may be infinite.
  void find(std::span<const double> values, std::uint32_t* places) const;

 private:
  // The edges first; each next level has every sixteenth key of the one before. All are padded with infinities.
  std::vector<std::vector<double>> levels_;
};

}  // namespace winze
