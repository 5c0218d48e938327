#pragma once

#include "winze/data/table.h"

namespace winze {

// A sentence on each category that is many numbers and a few words, such as "?". A dataframe's reader leaves such a
// column as text, and no model then sees the order of its values.
std::vector<std::string> numbers_as_text(const Table& table);

}  // namespace winze
