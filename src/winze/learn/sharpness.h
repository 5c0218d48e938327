#pragma once

#include "winze/base/context.h"
#include "winze/base/matrix.h"

namespace winze {

// The positive factor by which `scores` best read as log odds: one score a row for two classes, else one for each
// class. Labels are smoothed as in Platt's method, so the factor stays finite where the classes separate.
double fit_sharpness(const Matrix& scores, std::span<const double> y, std::span<const double> weights,
                     Context& context);

}  // namespace winze
