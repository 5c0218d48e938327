#pragma once

#include "command.h"

namespace winze::cli {

struct FlagGroup {
  std::string title;
  std::vector<OptionInfo> flags;
  std::vector<std::string> users = {};  // if any, who reads each flag
};

// Every flag of a command but -o, as its help lists them. A name may repeat.
std::vector<FlagGroup> flag_groups(const Command& command);

// "n_estimators" as "--n-estimators".
std::string flag_spelling(const std::string& name);

}  // namespace winze::cli
