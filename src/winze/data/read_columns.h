#pragma once

#include "winze/data/column.h"

namespace winze {

// Writes rows `begin` to `end` of column j from out[j * stride] on. Fast in any memory layout.
void read_columns(std::span<const Column> columns, std::size_t begin, std::size_t end, double* out, std::size_t stride);

}  // namespace winze
