#include "winze/learn/rule_search.h"

namespace winze {
namespace {

constexpr int most_passes = 4;
constexpr double least_improvement = 1e-9;

Conjunction with(Conjunction rule, const Clause& added) {
  std::erase_if(rule, [&](const Clause& old) { return added.implies(old); });
  rule.push_back(added);
  return rule;
}

}  // namespace

double length_of(const Conjunction& rule) {
  double length = 0;
  for (const Clause& clause : rule) length += clause.length;
  return length;
}

double RuleSearch::worth(const Conjunction& rule, Tally covered, double strictness) const {
  return covered.wanted - strictness * covered.unwanted - price_ * length_of(rule);
}

Rows RuleSearch::covered(const Conjunction& rule, Rows rows) const {
  for (const Clause& clause : rule) rows = finder_.passing(clause, rows);
  return rows;
}

Sides RuleSearch::covered(const Conjunction& rule, const Sides& rows) const {
  return {covered(rule, rows.wanted), covered(rule, rows.unwanted)};
}

bool RuleSearch::has_room(const Conjunction& rule) const {
  return !options_.max_conditions || std::ssize(rule) < *options_.max_conditions;
}

Conjunction RuleSearch::grow(Sides rows, double strictness) const {
  Conjunction rule;
  Conjunction best;
  double best_worth = -std::numeric_limits<double>::infinity();
  while (!rows.unwanted.empty() && has_room(rule)) {
    const std::optional<Clause> next = finder_.best_split(rows, options_.criterion);
    if (!next) break;
    rule = with(std::move(rule), *next);
    rows = {finder_.passing(*next, rows.wanted), finder_.passing(*next, rows.unwanted)};
    if (!options_.prune) continue;
    if (const double value = worth(rule, next->inside, strictness); value > best_worth) {
      best_worth = value;
      best = rule;
    }
    // Even shedding every unwanted row would not make a longer rule the best.
    if (worth(rule, {next->inside.wanted, 0}, strictness) <= best_worth) break;
  }
  return options_.prune ? best : rule;
}

void RuleSearch::refine(Conjunction& rule, const Sides& rows, double strictness) const {
  double current = worth(rule, finder_.tally(covered(rule, rows)), strictness);
  bool changed = true;
  const auto offer = [&](const Conjunction& other, Tally inside) {
    const double value = worth(other, inside, strictness);
    if (other.empty() || value <= current + least_improvement * (1 + std::abs(current))) return;
    rule = other;
    current = value;
    changed = true;
  };
  for (int pass = 0; pass < most_passes && std::exchange(changed, false); ++pass) {
    // Each place is offered to the best condition given the others; the place past the end adds one.
    for (std::size_t place = 0; place < rule.size() || (place == rule.size() && has_room(rule)); ++place) {
      Conjunction others = rule;
      if (place < rule.size()) others.erase(others.begin() + static_cast<std::ptrdiff_t>(place));
      const Sides left = covered(others, rows);
      offer(others, finder_.tally(left));
      if (const std::optional<Clause> best = finder_.best_cover(left, strictness, price_)) {
        others.insert(others.begin() + static_cast<std::ptrdiff_t>(place), *best);
        offer(others, best->inside);
      }
    }
  }
}

}  // namespace winze
