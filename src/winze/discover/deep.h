#pragma once

#include "winze/discover/relations.h"

namespace winze {

// Formulas of three and four columns, scored. They grow from the best of `shallow`, and are tried in every template
// over the columns of tight relations and of the best that grew. Only those well ahead of their parts are returned.
Candidates deep_candidates(Search& search, const Candidates& shallow, const std::vector<Relation>& relations);

// Pairs of a principal component with a column or another component, scored.
Candidates component_pairs(Search& search, const Candidates& components);

}  // namespace winze
