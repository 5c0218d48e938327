#pragma once

#include "winze/discover/pair_forms.h"

namespace winze {

std::vector<Parent> column_parents(const Search& search, std::span<const std::size_t> columns);
Parent formula_parent(const Search& search, Candidate candidate);

// Whether a formula only adds and subtracts dates to give a duration, or has none: `start * end` means nothing.
bool treats_dates_sensibly(const Formula& formula, const Table& table);

// Screens every form of each pair that has one of the first `anchors` parents in it, on a sample, and returns about
// `count` of the best for each baseline, unscored.
Candidates screen_pairs(Search& search, const std::vector<Parent>& parents, std::size_t anchors, std::size_t count,
                        std::string_view family);

// The best pairs of numeric columns, scored on all rows, each in the form that scores and reads best.
Candidates pair_candidates(Search& search);

}  // namespace winze
