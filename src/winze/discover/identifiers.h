#pragma once

#include "winze/data/table.h"

namespace winze {

// Whether a column only names its rows: text that never repeats, a running number, or distinct whole numbers under a
// name such as "customer_id". Other distinct whole numbers may be times or amounts, and do not count.
bool is_identifier(const Column& column);

}  // namespace winze
