#pragma once

#include <algorithm>

#include "winze/model/model.h"

namespace winze {

enum class Comparison {
  at_most,  // value <= threshold
  above,    // value > threshold
  among,    // the category is one of `levels`
  none,     // no known value passes
  any,      // every known value passes
};

struct Condition {
  std::size_t column = 0;
  Comparison comparison = Comparison::at_most;
  double threshold = 0;
  std::vector<std::uint32_t> levels = {};  // in ascending order
  bool or_missing = false;                 // whether a missing value passes

  bool holds(double value) const {
    if (std::isnan(value)) return or_missing;
    if (comparison == Comparison::at_most) return value <= threshold;
    if (comparison == Comparison::above) return value > threshold;
    if (comparison != Comparison::among) return comparison == Comparison::any;
    return std::binary_search(levels.begin(), levels.end(), static_cast<std::uint32_t>(value));
  }
};

struct Rule {
  std::vector<Condition> conditions;  // all must hold
  std::vector<double> probabilities;
  double cover = 0;      // weight of the training rows that this rule decided
  double precision = 0;  // the share of that weight in the class it predicts
};

// A row gets the probabilities of the first rule that holds. The last rule, and no other, has no condition.
class DecisionList final : public Model {
 public:
  // Checks every index and size, so that a damaged file is refused here.
  DecisionList(Schema schema, TargetSpec target, std::vector<Rule> rules);

  const std::vector<Rule>& rules() const { return rules_; }

  // The rule that decides each row of a table that has the model's schema.
  std::vector<std::uint32_t> deciding_rules(const Table& table, Context& context) const;
  Matrix predict_conformed(const Table& table, Context& context) const override;

 private:
  std::vector<Rule> rules_;
};

}  // namespace winze
