#pragma once

#include "winze/data/bins.h"
#include "winze/learn/class_weight.h"
#include "winze/model/decision_list.h"

namespace winze {

enum class RuleCriterion { entropy, gain_ratio, gini };

struct DecisionListOptions : Seeded {
  RuleCriterion criterion = RuleCriterion::entropy;
  bool prune = true;
  double penalty = 1;
  std::optional<int> max_rules;
  std::optional<int> max_conditions;
  std::optional<int> max_bins;
  OptionValue class_weight;

  static void describe(auto& option) {
    using Self = DecisionListOptions;
    option("criterion", &Self::criterion, one_of({"entropy", "gain_ratio", "gini"}),
           "What chooses a rule's next condition: information gain, gain ratio or Gini.");
    option("prune", &Self::prune, anything(),
           "Keep only the rules and conditions that pay for their length. Otherwise go on until every training row is "
           "classified.");
    option("penalty", &Self::penalty, at_least(0), "Multiplies the price of a condition: more gives a shorter list.");
    option("max_rules", &Self::max_rules, at_least(1), "Most rules before the final else.");
    option("max_conditions", &Self::max_conditions, at_least(1), "Most conditions in a rule.");
    option("max_bins", &Self::max_bins, between(2, wide_bins),
           "Most thresholds tried for a column; by default 255 when pruning, and otherwise all.");
    option("class_weight", &Self::class_weight, anything(), class_weight_help);
    Seeded::describe(option);
  }
};

// The seed plays no part: nothing is drawn. docs/models.md gives the method.
std::shared_ptr<const DecisionList> fit_decision_list(const Dataset& data, const DecisionListOptions& options,
                                                      Context& context);

}  // namespace winze
