#pragma once

#include "winze/discover/correlations.h"

namespace winze {

// Short weighted sums of columns and their logarithms that point toward the target, over all rows and within halves
// of them. Scored.
Candidates direction_candidates(Search& search);

// The first principal components of the columns, cut to their largest loadings. Scored.
Candidates component_candidates(Search& search);

}  // namespace winze
