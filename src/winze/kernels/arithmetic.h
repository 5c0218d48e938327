#pragma once

#include <span>

#include "winze/kernels/op.h"

namespace winze {

// out[i] = op(left[i], right[i]) for `add` to `floor`, with NaN for any result that is not finite. An operator of one
// operand ignores `right`, which must still be readable. `out` may be either input.
void apply_op(Op op, const double* left, const double* right, std::span<double> out);

}  // namespace winze
