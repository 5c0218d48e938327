#pragma once

#include "winze/learn/active_set.h"

namespace winze {

// Minimises the fit's loss + l2 / 2 * sum b^2, for problems too large for Newton steps. The design is standardised and
// in single precision. Coefficient k * design.size() + id belongs to score k.
std::vector<double> minimize_lbfgs(const Design& design, RowFit fit, const ActiveSetSolver::Limits& limits,
                                   Context& context, Effort& effort);

}  // namespace winze
