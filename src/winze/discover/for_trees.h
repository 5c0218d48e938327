#pragma once

#include "winze/discover/search.h"

namespace winze {

// The candidates that a booster finds most useful beside the columns, best first. Their gains are relative.
std::vector<Feature> select_for_trees(Search& search, const Candidates& candidates);

}  // namespace winze
