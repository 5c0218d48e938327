#pragma once

#include "command.h"

// The flags that `rank` and `select` share.
namespace winze::cli {

// Every command spells scikit-learn's `scoring` as --metric.
std::vector<OptionInfo> without_scoring(std::vector<OptionInfo> options);

// Refuses a typed flag that `method` would not read.
void require_read_by(const Call& call, const std::string& method);

template <class Options>
Options scoring_options(const Call& call) {
  auto options = call.options<Options>();
  require_read_by(call, options.method);
  if (call.has("metric")) options.scoring = call.text("metric");
  return options;
}

}  // namespace winze::cli
