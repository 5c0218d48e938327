#pragma once

#include "winze/data/table.h"

namespace winze {

// Calls use(column, its values) for every column, from many threads, without a dense copy of the whole table.
void each_column(const Table& table, Context& context, FunctionRef<void(std::size_t, std::span<const double>)> use);

}  // namespace winze
