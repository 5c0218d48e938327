#pragma once

#include "winze/data/table.h"

namespace winze::cli {

// The items of a list flag as the schema spells them, by the rules for a file's columns: a name may hold commas, or be
// typed in another letter case. Other items stay as they are.
std::vector<std::string> column_names(const std::vector<std::string>& items, const Schema& schema);

}  // namespace winze::cli
