#pragma once

#include "command.h"

// Every command spells scikit-learn's `scoring` as --metric.
namespace winze::cli {

inline std::vector<OptionInfo> without_scoring(std::vector<OptionInfo> options) {
  std::erase_if(options, [](const OptionInfo& option) { return option.name == "scoring"; });
  return options;
}

template <class Options>
Options with_metric(const Call& call, Options options) {
  if (call.has("metric")) options.scoring = call.text("metric");
  return options;
}

}  // namespace winze::cli
