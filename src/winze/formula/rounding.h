#pragma once

#include "winze/formula/formula.h"

// Formulas as a person would write them: short constants, and no `+ -2` or `* 1`.
namespace winze {

// The number with the fewest digits that lies within `tolerance` of `value`.
double rounded(double value, double tolerance);

// The largest of 1, 2 or 5 times a power of ten that is at most `size`.
double round_down(double size);

// `formula - centre`.
Formula shifted(Formula formula, double centre);

struct Term {
  Formula formula;
  double coefficient = 1;
};

// Such as `a - 2.7 * b`. Terms with a zero coefficient are left out; a positive one leads.
Formula sum_of(std::vector<Term> terms);

// With the coefficients as exponents: `a * sqrt(b) / c^2`.
Formula product_of(const std::vector<Term>& terms);

}  // namespace winze
