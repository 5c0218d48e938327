#pragma once

#include "command.h"

namespace winze::cli {

struct Request {
  Command command;
  Typed typed;
};

// Nothing when the words ask for help or the version, which is then printed. Wrong usage is an InputError.
std::optional<Request> parse_command_line(std::vector<std::string> words);

}  // namespace winze::cli
