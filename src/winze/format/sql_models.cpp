#include "winze/format/sql_models.h"

#include <algorithm>

#include "winze/format/export_parts.h"
#include "winze/model/additive.h"
#include "winze/model/linear.h"
#include "winze/model/tree_ensemble.h"
#include "winze/pipeline/pipeline.h"

namespace winze::sql {
namespace {

// Exponents are held within this, so that PostgreSQL finds no underflow in a probability or a share of one.
constexpr double largest_exponent = 600;

}  // namespace

Value Models::extreme(std::string_view function, Values values) {
  constexpr std::size_t most_arguments = 100;
  while (values.size() > 1) {
    const std::size_t count = std::min(values.size(), most_arguments);
    Values last(values.end() - static_cast<std::ptrdiff_t>(count), values.end());
    values.resize(values.size() - count);
    values.push_back(query_.named(query_.step(fmt::format("{}({})", function, operand_list(count, ", ")), last)));
  }
  return values.front();
}

// The pattern of `weight` times `value` or its square, as one of `terms` in a sum. PostgreSQL raises an error where
// arithmetic overflows or underflows, but it can add infinities; so a term that comes near either is replaced.
std::string Models::weighted(double weight, std::string_view value, bool squares, std::size_t terms) const {
  std::string term = squares ? fmt::format("({0} * ({1} * {1}))", query_.spell(weight), value)
                             : fmt::format("({} * {})", query_.spell(weight), value);
  if (query_.dialect() != Dialect::postgresql) return term;
  const double most = std::numeric_limits<double>::max();
  const double high = std::min(most, most / static_cast<double>(terms + 1) / std::abs(weight));
  const double low = std::max(1e-305 / std::abs(weight), squares ? 1e-305 : 0);
  return fmt::format("CASE WHEN abs({0}) > {1} THEN {2}'{3}Infinity'::float8 WHEN abs({0}) < {4} THEN 0 ELSE {5} END",
                     value, query_.spell(squares ? std::sqrt(high) : high),
                     squares ? "" : fmt::format("sign({}) * ", value), weight < 0 ? "-" : "",
                     query_.spell(squares ? std::sqrt(low) : low), term);
}

Value Models::held_finite(Value sum, double fallback) {
  const Engine& engine = query_.engine();
  return query_.step(
      fmt::format("CASE WHEN {} THEN {} ELSE {}({}($0, {}), {}) END", engine.is_nan, query_.spell(fallback),
                  engine.least, engine.greatest, query_.spell(-largest_score), query_.spell(largest_score)),
      {sum});
}

Values Models::scores(const TreeEnsemble& trees, const Values& columns) {
  Values scores;
  for (std::size_t k = 0; k < trees.base().size(); ++k) {
    Sum sum(query_, query_.number(trees.base()[k]));
    for (const Tree& tree : trees.trees()) {
      context_.check();
      if (k < tree.first_score || k >= tree.first_score + tree.width) continue;
      sum.add(branches_.leaf_value(tree, k - tree.first_score, columns));
    }
    scores.push_back(query_.named(sum.total()));
  }
  return scores;
}

Values Models::scores(const LinearModel& linear, const Values& columns) {
  Values scores;
  for (std::size_t k = 0; k < linear.intercepts().size(); ++k) {
    context_.check();
    Sum sum(query_, query_.number(linear.intercepts()[k]));
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const LinearTerm& term = linear.terms()[j];
      if (linear.schema()[j].is_category()) {
        sum.add(formulas_.by_level(columns[j], term.weights.column(k)));
      } else if (term.weights(0, k) != 0) {
        const std::string filled = fmt::format("coalesce($0, {})", query_.spell(term.fill));
        sum.add(query_.step(weighted(term.weights(0, k), filled, false, columns.size()), {columns[j]}));
      }
    }
    scores.push_back(held_finite(sum.total(), linear.intercepts()[k]));
  }
  return scores;
}

Values Models::scores(const PrototypeModel& prototypes, const Values& columns) {
  std::vector<Matrix> by_level(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (prototypes.schema()[j].is_category()) by_level[j] = level_distances(prototypes.terms()[j]);
  }
  Values distances;
  for (std::size_t k = 0; k < prototypes.target().outputs(); ++k) {
    context_.check();
    Sum sum(query_, query_.number(0));
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const PrototypeTerm& term = prototypes.terms()[j];
      if (term.factor() == 0) continue;
      if (prototypes.schema()[j].is_category()) {
        sum.add(formulas_.by_level(columns[j], by_level[j].column(k)));
        continue;
      }
      const std::string gap = fmt::format("($0 - {})", query_.spell(term.centres(k, 0)));
      sum.add(query_.step(fmt::format("coalesce({}, 0)", weighted(term.factor(), gap, true, columns.size())),
                          {columns[j]}));
    }
    distances.push_back(held_finite(sum.total(), 0));
  }
  const Value nearest = extreme(query_.engine().least, distances);
  const std::string score = fmt::format("{}({}, {})", query_.engine().greatest,
                                        weighted(prototypes.sharpness(), "($0 - $1)", false, 1), query_.spell(-1000));
  Values scores;
  for (const Value distance : distances) scores.push_back(query_.step(score, {nearest, distance}));
  return scores;
}

Values Models::votes(const Committee& committee, const Values& columns) {
  const std::size_t outputs = committee.target().outputs();
  Values places;
  for (std::size_t k = 0; k < outputs; ++k) places.push_back(query_.literal(std::to_string(k)));
  std::vector<Sum> sums(outputs, Sum(query_, query_.number(0)));
  for (const Member& member : committee.members()) {
    const Values prediction = predict(*member.model, member_columns(committee, member, columns));
    const std::string weight = query_.spell(member.weight);
    const Value choice = committee.counts_votes() ? query_.named(of_likeliest(prediction, places)) : 0;
    for (std::size_t k = 0; k < outputs; ++k) {
      sums[k].add(committee.counts_votes()
                      ? query_.step(fmt::format("CASE WHEN $0 = {} THEN {} ELSE 0 END", k, weight), {choice})
                      : query_.step(fmt::format("({} * $0)", weight), {prediction[k]}));
    }
  }
  Values totals;
  for (Sum& sum : sums) totals.push_back(sum.total());
  return totals;
}

Values Models::linked(Link link, Values scores) {
  if (link == Link::identity) return scores;
  const Engine& engine = query_.engine();
  const std::string lowest = query_.spell(-largest_exponent);
  if (link == Link::logistic) {
    const Value second = query_.step(fmt::format("(1 / (1 + exp({}({}(- $0, {}), {}))))", engine.least, engine.greatest,
                                                 lowest, query_.spell(largest_exponent)),
                                     {query_.named(scores[0])});
    return {query_.step("(1 - $0)", {query_.named(second)}), second};
  }
  const Value top = extreme(engine.greatest, scores);
  Sum total(query_, query_.number(0));
  for (Value& score : scores) {
    score = query_.step(fmt::format("exp({}($0 - $1, {}))", engine.greatest, lowest), {score, top});
    total.add(score);
  }
  const Value share = query_.step("(1 / $0)", {total.total()});
  for (Value& score : scores) score = query_.step("($0 * $1)", {score, share});
  return scores;
}

Value Models::of_likeliest(const Values& probabilities, const Values& results) {
  std::string pattern = "CASE $0";
  Values operands{extreme(query_.engine().greatest, probabilities)};
  for (std::size_t k = 0; k < results.size(); ++k) {
    pattern += fmt::format(" WHEN ${} THEN ${}", operands.size(), operands.size() + 1);
    operands.insert(operands.end(), {query_.named(probabilities[k]), results[k]});
  }
  return query_.step(pattern + " END", operands);
}

Values Models::predict(const Model& model, const Values& columns) {
  if (const auto* trees = dynamic_cast<const TreeEnsemble*>(&model)) {
    return linked(trees->link(), scores(*trees, columns));
  }
  if (const auto* linear = dynamic_cast<const LinearModel*>(&model)) {
    return linked(linear->link(), scores(*linear, columns));
  }
  if (const auto* prototypes = dynamic_cast<const PrototypeModel*>(&model)) {
    return linked(Link::softmax, scores(*prototypes, columns));
  }
  if (const auto* committee = dynamic_cast<const Committee*>(&model)) return votes(*committee, columns);
  const auto* list = dynamic_cast<const DecisionList*>(&model);
  if (list == nullptr) fail("a model of this kind cannot be exported");
  Values probabilities;
  for (std::size_t k = 0; k < model.target().outputs(); ++k) {
    probabilities.push_back(branches_.probability(*list, k, columns));
  }
  return probabilities;
}

Values Models::predict(const Model& model) {
  Values columns;
  for (const ColumnSpec& column : model.schema()) columns.push_back(formulas_.column(column));
  if (const auto* pipeline = dynamic_cast<const Pipeline*>(&model)) {
    const Recipe& recipe = *pipeline->recipe();
    for (const Feature& feature : recipe.features) {
      columns.push_back(query_.named(formulas_.formula(feature.formula, recipe.schema)));
    }
  }
  return predict(inner_model(model), columns);
}

}  // namespace winze::sql
