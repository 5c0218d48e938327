#pragma once

#include "winze/discover/correlations.h"

// Each function gives a sentence on everything it finds that gives the target away.
namespace winze {

// Columns that alone all but determine the target.
std::vector<std::string> leaking_columns(const Search& search);

// A numeric target that is an exact sum, or on the logarithmic scale a product, of a few columns.
std::vector<std::string> leaking_relations(const Correlations& among, Scale scale, const Search& search);

// The first feature that alone all but determines the target, unless one of its columns already does.
std::vector<std::string> leaking_features(const std::vector<Feature>& features, const Search& search);

}  // namespace winze
