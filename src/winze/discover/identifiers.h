#pragma once

#include "winze/data/dataset.h"

namespace winze {

// Whether a column only names its rows. Other distinct whole numbers may be times or amounts, and do not count.
enum class Identifier : std::uint8_t {
  no,
  running_number,  // under any name, so it may also be a year or a step
  certain,         // text that hardly repeats, or distinct whole numbers under a name such as "customer_id" or "index"
};

// For each column, which must be dense.
std::vector<Identifier> find_identifiers(const Dataset& data, Context& context);

}  // namespace winze
