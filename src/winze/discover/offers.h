#pragma once

#include "winze/discover/search.h"

namespace winze {

// The rows on which a linear model first sees a candidate.
inline constexpr std::size_t first_look_rows = 3'072;

// A formula on the search's first rows, as a linear model sees it.
struct Look {
  Summary summary;
  std::vector<float> standard;
};

Look look_at(std::span<const double> values);

// A candidate for a linear model, with all that stays the same from round to round.
struct Offer {
  Candidate candidate;
  Look first_look;
  std::optional<BinnedColumn> bins;  // of the same rows, if it is short enough to take a hinge or a curve
  std::size_t size = 0;
  double stored_means = 0;  // parameters fitted to the search's rows, which flatter a gain there
};

using Offers = std::vector<std::shared_ptr<const Offer>>;

void add_offers(const Search& search, Candidates candidates, Offers& offers);

// No feature has more nodes.
inline constexpr std::size_t largest_formula = 60;

}  // namespace winze
