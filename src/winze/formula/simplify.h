#pragma once

#include "winze/formula/formula.h"

namespace winze {

// `formula` with like terms and like factors collected, where its outermost sum or product has any: `a / b * b` gives
// `a`, and `a + b - 3 * a` gives `b - 2 * a`. The result may be defined on more rows than `formula`.
Formula collected(const Formula& formula);

}  // namespace winze
