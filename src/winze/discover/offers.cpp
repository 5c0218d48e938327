#include "winze/discover/offers.h"

#include "winze/formula/evaluate.h"

namespace winze {
namespace {

double stored_means(const Formula& formula) {
  double count = formula.lookup && formula.lookup->statistic == Statistic::target_mean
                     ? static_cast<double>(formula.lookup->size())
                     : 0;
  for (const Formula& operand : formula.operands) count += stored_means(operand);
  return count;
}

Offer offer_of(Candidate candidate, const Search& search) {
  constexpr std::size_t size_of_a_hinge = 4;
  std::vector<double> values(std::min(first_look_rows, search.data.rows()));
  evaluate(candidate.formula, search.data.table, 0, values);
  Offer offer{std::move(candidate), look_at(values)};
  offer.size = size_of(offer.candidate.formula);
  offer.stored_means = stored_means(offer.candidate.formula);
  if (offer.candidate.family != "shapes" && offer.size + size_of_a_hinge <= largest_formula)
    offer.bins = bins_to_score(std::move(values));
  return offer;
}

}  // namespace

Look look_at(std::span<const double> values) {
  const Summary summary = summarise(values.first(std::min(values.size(), values.size() / 4 + 400)), {});
  return {summary, standardised(values, summary)};
}

void add_offers(const Search& search, Candidates candidates, Offers& offers) {
  const std::size_t first = offers.size();
  offers.resize(first + candidates.size());
  search.context.for_each(candidates.size(), [&](std::size_t i) {
    offers[first + i] = std::make_shared<const Offer>(offer_of(std::move(candidates[i]), search));
  });
}

}  // namespace winze
