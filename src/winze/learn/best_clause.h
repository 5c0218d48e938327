#pragma once

#include "winze/learn/decision_list.h"

namespace winze {

// The rows that a rule should cover, and those that it should not. Any other row makes no difference to it.
struct Sides {
  Rows wanted;
  Rows unwanted;
};

// The weight on each side.
struct Tally {
  double wanted = 0;
  double unwanted = 0;

  double total() const { return wanted + unwanted; }
  Tally operator+(Tally other) const { return {wanted + other.wanted, unwanted + other.unwanted}; }
  Tally operator-(Tally other) const { return {wanted - other.wanted, unwanted - other.unwanted}; }
};

// A condition, with what is needed to apply it to binned rows.
struct Clause {
  Condition condition;
  Row first_bin = 0;  // of a number: the known bins that pass
  Row end_bin = 0;
  std::vector<std::uint8_t> passing_bins;  // of a category: 1 for each bin that passes
  double length = 0;                       // in nats: the logarithm of the number of conditions like it
  Tally inside;                            // of the rows that it was chosen on

  // As `x > 2` implies `x > 1`.
  bool implies(const Clause& other) const;
};

// The total weight times its entropy, in nats.
double information(Tally tally);

// Finds the best single condition for a set of rows, from a histogram of each column.
class ClauseFinder {
 public:
  ClauseFinder(const Table& table, const Bins& bins, std::span<const double> weights, Context& context)
      : table_(table), bins_(bins), weights_(weights), context_(context) {}

  // The richer side of the split that the criterion likes best. Splits that tell more than their length come first.
  std::optional<Clause> best_split(const Sides& rows, RuleCriterion criterion) const;

  // The most wanted weight, less `strictness` times the unwanted weight, less `price` times the length.
  std::optional<Clause> best_cover(const Sides& rows, double strictness, double price) const;

  Tally tally(const Sides& rows) const;
  Rows passing(const Clause& clause, const Rows& rows) const;

 private:
  template <class Score, class Rank>
  std::optional<Clause> best(const Sides& rows, Tally all, const Score& score, const Rank& rank) const;

  const Table& table_;
  const Bins& bins_;
  std::span<const double> weights_;
  Context& context_;
};

}  // namespace winze
