#pragma once

#include "winze/data/dataset.h"

namespace winze {

// The columns in which predictions are given: the value or label, then the probability of each class.
inline std::vector<std::string> prediction_names(const TargetSpec& target) {
  std::vector<std::string> names{"prediction"};
  for (const std::string& label : target.classes) names.push_back("probability_" + label);
  return names;
}

}  // namespace winze
