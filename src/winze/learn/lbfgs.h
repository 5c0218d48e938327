#pragma once

#include "winze/learn/active_set.h"

namespace winze {

// Minimises loss + l2 / 2 * sum b^2 without ever forming the curvature, for problems too large for Newton steps.
// `scales` is a rough diagonal of that curvature.
std::vector<double> minimize_lbfgs(SmoothLoss& loss, std::span<const double> scales,
                                   const ActiveSetSolver::Limits& limits, Context& context, Effort& effort);

}  // namespace winze
