#pragma once

#include "winze/learn/best_clause.h"

namespace winze {

using Conjunction = std::vector<Clause>;

// Builds one rule. A rule's worth is the wanted weight that it covers, less `strictness` times the unwanted weight,
// less `price` for each nat of its conditions' length.
class RuleSearch {
 public:
  RuleSearch(const ClauseFinder& finder, const DecisionListOptions& options, double price)
      : finder_(finder), options_(options), price_(price) {}

  // Adds the criterion's best condition until no unwanted row is left, or none can be told from the wanted.
  // When pruning, returns the first conditions that are worth most together.
  Conjunction grow(Sides rows, double strictness) const;

  // Drops, replaces and adds conditions while that raises the worth. At least one is left.
  void refine(Conjunction& rule, const Sides& rows, double strictness) const;

  double worth(const Conjunction& rule, Tally covered, double strictness) const;

  Rows covered(const Conjunction& rule, Rows rows) const;
  Sides covered(const Conjunction& rule, const Sides& rows) const;

 private:
  bool has_room(const Conjunction& rule) const;

  const ClauseFinder& finder_;
  const DecisionListOptions& options_;
  double price_;
};

double length_of(const Conjunction& rule);

}  // namespace winze
