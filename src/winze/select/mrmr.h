#pragma once

#include "winze/select/select.h"

namespace winze {

// Adds the column with the most mutual information with the target, less its mean with the columns already chosen.
// Without k, it takes only columns with significant information, and stops when that difference is no longer positive.
Selection select_by_mrmr(const Dataset& data, const SelectOptions& options, Context& context);

}  // namespace winze
