#pragma once

#include "command.h"

// The flags that `rank` and `select` share.
namespace winze::cli {

// Every command spells scikit-learn's `scoring` as --metric.
std::vector<OptionInfo> without_scoring(std::vector<OptionInfo> options);

// Refuses a typed flag that `method` would not read, and notes where --groups or --time gives it no protection.
void check_flags(Call& call, const std::string& method);

template <class Options>
Options scoring_options(Call& call) {
  auto options = call.options<Options>();
  check_flags(call, options.method);
  if (call.has("metric")) options.scoring = call.text("metric");
  return options;
}

}  // namespace winze::cli
