#pragma once

#include "winze/data/table.h"

namespace winze {

// Whether a column only names its rows: text that never repeats, a running number, or distinct whole numbers under a
// name such as "customer_id". Other distinct whole numbers may be times or amounts, and do not count.
// The column's rows were taken from a table of `source_rows`, so a running number may have gaps.
bool is_identifier(const Column& column, std::size_t source_rows);

}  // namespace winze
