#pragma once

#include "winze/discover/search.h"

namespace winze {

// The parts of each date that vary. Scored.
Candidates date_candidates(Search& search);

// Counts, target means and statistics within groups, for single keys and their crosses; scored, with their tables
// still to be fitted. Keys are categories, numbers that repeat, parts of dates, and grid cells over two columns.
// What is summarised is a column, or one of the best `formulas`.
Candidates category_candidates(Search& search, const Candidates& dates, const Candidates& formulas);

}  // namespace winze
