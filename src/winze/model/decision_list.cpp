#include "winze/model/decision_list.h"

#include <numeric>

namespace winze {
namespace {

void check_condition(const Condition& condition, const Schema& schema) {
  require(condition.column < schema.size(), "a rule reads column {} of {}", condition.column, schema.size());
  const ColumnSpec& column = schema[condition.column];
  const std::vector<std::uint32_t>& levels = condition.levels;
  if (condition.comparison == Comparison::among) {
    require(!levels.empty() && levels.back() < column.levels.size() &&
                std::adjacent_find(levels.begin(), levels.end(), std::greater_equal<>()) == levels.end(),
            "a rule's levels of \"{}\" must be among the column's, and in order", column.name);
  } else if (condition.comparison == Comparison::at_most || condition.comparison == Comparison::above) {
    require(!column.is_category() && std::isfinite(condition.threshold), "a rule has a wrong threshold on \"{}\"",
            column.name);
  }
}

}  // namespace

DecisionList::DecisionList(Schema schema, TargetSpec target, std::vector<Rule> rules)
    : Model(std::move(schema), std::move(target)), rules_(std::move(rules)) {
  require(this->target().is_classification(), "a decision list needs classes");
  require(!rules_.empty(), "a decision list needs a rule");
  for (const Rule& rule : rules_) {
    require(rule.conditions.empty() == (&rule == &rules_.back()),
            "the last rule, and no other, must have no condition");
    const std::vector<double>& shares = rule.probabilities;
    require(shares.size() == this->target().outputs() && *std::min_element(shares.begin(), shares.end()) >= 0 &&
                std::abs(std::accumulate(shares.begin(), shares.end(), 0.0) - 1) < 1e-6,
            "a rule must have a probability for each class, and they must add up to 1");
    require(rule.cover >= 0 && rule.precision >= 0 && rule.precision <= 1, "a rule has a wrong cover or precision");
    for (const Condition& condition : rule.conditions) check_condition(condition, this->schema());
  }
}

std::vector<std::uint32_t> DecisionList::deciding_rules(const Table& table, Context& context) const {
  constexpr std::size_t block = 1024;
  const auto last = static_cast<std::uint32_t>(rules_.size() - 1);
  std::vector<std::uint32_t> deciding(table.rows(), last);
  // Each condition thins a list of rows, with no branch that depends on the data.
  const auto keep_if = [](Rows& rows, const auto& passes) {
    std::size_t kept = 0;
    for (const Row row : rows) {
      rows[kept] = row;
      kept += passes(row) ? 1 : 0;
    }
    rows.resize(kept);
  };
  context.for_blocks(table.rows(), block, [&](std::size_t begin, std::size_t end) {
    Rows open(end - begin);
    std::iota(open.begin(), open.end(), begin);
    Rows matching;
    for (std::uint32_t rule = 0; rule < last && !open.empty(); ++rule) {
      matching = open;
      for (const Condition& condition : rules_[rule].conditions) {
        keep_if(matching, [&, &column = table[condition.column]](Row row) { return condition.holds(column[row]); });
      }
      for (const Row row : matching) deciding[row] = rule;
      if (!matching.empty()) keep_if(open, [&](Row row) { return deciding[row] == last; });
    }
  });
  return deciding;
}

Matrix DecisionList::predict_conformed(const Table& table, Context& context) const {
  const std::vector<std::uint32_t> deciding = deciding_rules(table, context);
  Matrix predictions(table.rows(), target().outputs());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::vector<double>& probabilities = rules_[deciding[row]].probabilities;
    std::copy(probabilities.begin(), probabilities.end(), predictions.row(row).begin());
  }
  return predictions;
}

}  // namespace winze
