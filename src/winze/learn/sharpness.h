#pragma once

#include "winze/base/matrix.h"
#include "winze/data/dataset.h"

namespace winze {

// The positive factor by which scores best read as log odds, fitted on a sample if there are more than `most_rows`.
// `scores_of` gives one score a row for two classes, or one for each class. Labels are smoothed as in Platt's method,
// so the factor stays finite where the classes separate. `weights`, which may be empty, stand in for the dataset's own.
double fit_sharpness(const Dataset& data, std::span<const double> weights, std::size_t most_rows,
                     FunctionRef<Matrix(const Table&)> scores_of, Context& context);

}  // namespace winze
