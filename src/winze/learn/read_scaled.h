#pragma once

#include "winze/data/column.h"
#include "winze/kernels/standardize.h"

namespace winze {

// Like `read_columns`, but each column passes through its scaling. `Out` is float or double.
template <class Out>
void read_scaled(std::span<const Column> columns, const Scaling* scalings, std::size_t begin, std::size_t end, Out* out,
                 std::size_t stride);

}  // namespace winze
