#pragma once

#include "winze/select/pairs.h"
#include "winze/select/rank.h"

// Rankings by tests that see combinations. Scores are shares of the target's variance.
namespace winze {

inline constexpr double default_relevance_fdr = 0.02;

Ranking rank_by_pairs(const Dataset& data, std::uint64_t seed, Context& context);

// Each column is tested alone, in pairs and in triples. Then, while that finds more at the false-discovery rate `fdr`,
// the rest are tested against what boosted trees on those found leave unexplained.
Ranking rank_by_relevance(const Dataset& data, double fdr, std::uint64_t seed, Context& context);

}  // namespace winze
