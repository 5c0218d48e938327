#include "winze/discover/relations.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "winze/kernels/dense.h"

namespace winze {
namespace {

constexpr double weakest_fit = 0.25;
constexpr double reported_fit = 0.9;
constexpr std::size_t most_relations = 500;
constexpr std::size_t most_reported = 20;
constexpr std::size_t fewest_rows = 20;

// Exact least squares among a few variables, the left one first, on the rows where none is missing or an outlier.
class SmallRegression {
 public:
  SmallRegression(std::span<const Variable* const> variables, const Dataset& data, Context& context) {
    std::vector<std::vector<double>> values(variables.size());
    std::vector<double> weights;
    const std::size_t available = std::min<std::size_t>(variables[0]->values.size(), 2'048);
    for (std::size_t row = 0; row < available; ++row) {
      const auto usual = [&](const Variable* v) {
        return v->values[row] >= v->summary.low && v->values[row] <= v->summary.high;
      };
      if (!std::all_of(variables.begin(), variables.end(), usual)) continue;
      for (std::size_t j = 0; j < variables.size(); ++j) values[j].push_back(variables[j]->values[row]);
      weights.push_back(data.weight(row));
    }
    rows = weights.size();
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<const double*> columns;
    for (std::vector<double>& column : values) {
      means.push_back(dot(column, weights) / total);
      for (double& value : column) value -= means.back();
      columns.push_back(column.data());
    }
    covariances = gram(columns, rows, context, weights);
    for (double& entry : covariances.values) entry /= total;
  }

  // Coefficients by variable, 0 for those not in `terms`.
  std::vector<double> solve(std::span<const std::size_t> terms) const {
    std::vector<double> coefficients(means.size());
    if (const auto solution = regress(covariances, covariances.row(0), terms)) {
      for (std::size_t i = 0; i < terms.size(); ++i) coefficients[terms[i]] = (*solution)[i];
    }
    return coefficients;
  }

  // Never below what rounding alone would leave.
  double residual_variance(std::vector<double> coefficients) const {
    coefficients[0] = -1;
    double variance = 0;
    for (std::size_t i = 0; i < means.size(); ++i) variance += coefficients[i] * dot(covariances.row(i), coefficients);
    return std::max(variance, 1e-14 * covariances(0, 0));
  }

  std::size_t rows;
  std::vector<double> means;
  Matrix covariances;
};

// Drops each term that the others can all but replace.
std::vector<double> pruned_fit(const SmallRegression& regression) {
  std::vector<std::size_t> terms(regression.means.size() - 1);
  std::iota(terms.begin(), terms.end(), 1);
  const double best = regression.residual_variance(regression.solve(terms));
  for (std::size_t i = terms.size(); i-- > 0 && terms.size() > 1;) {
    std::vector<std::size_t> fewer;
    std::remove_copy(terms.begin(), terms.end(), std::back_inserter(fewer), terms[i]);
    if (regression.residual_variance(regression.solve(fewer)) < 1.25 * best) terms = std::move(fewer);
  }
  return regression.solve(terms);
}

std::vector<double> snapped(const SmallRegression& regression, const std::vector<double>& exact, Scale scale) {
  const double variance = regression.residual_variance(exact);
  const auto costs_nothing = [&](const std::vector<double>& coefficients) {
    return regression.residual_variance(coefficients) <= 1.06 * variance;
  };
  std::vector<double> simple = exact;
  for (double& coefficient : simple) coefficient = std::round(2 * coefficient) / 2;
  if (scale == Scale::logarithmic && costs_nothing(simple)) return simple;
  for (const double slack : {8.0, 2.0, 0.5, 0.1}) {
    for (std::size_t j = 1; j < exact.size(); ++j) {
      simple[j] = rounded(
          exact[j], std::min(0.2 * std::abs(exact[j]), slack * std::sqrt(variance / regression.covariances(j, j))));
    }
    if (costs_nothing(simple)) break;
  }
  return simple;
}

// What stands in a relation: the column, or its size where signs vary and a power needs a positive number.
Formula base_of(const Variable& variable) {
  return variable.scale == Scale::plain ? variable.formula : variable.formula.operands.front();
}

std::optional<Relation> fit_relation(std::span<const Variable* const> variables, const Dataset& data) {
  Context serial(1);
  const SmallRegression regression(variables, data, serial);
  if (regression.rows < fewest_rows || !(regression.covariances(0, 0) > 0)) return {};
  const Scale scale = variables[0]->scale;
  const std::vector<double> coefficients = snapped(regression, pruned_fit(regression), scale);
  const double variance = regression.residual_variance(coefficients);
  Relation relation{scale,
                    variables[0]->column,
                    {},
                    regression.means[0],
                    1 - variance / regression.covariances(0, 0),
                    base_of(*variables[0])};
  for (std::size_t j = 1; j < variables.size(); ++j) {
    if (coefficients[j] == 0) continue;
    relation.right.push_back({base_of(*variables[j]), coefficients[j]});
    relation.constant -= coefficients[j] * regression.means[j];
  }
  if (relation.right.empty() || !(relation.fit >= weakest_fit)) return {};
  std::sort(relation.right.begin(), relation.right.end(),
            [](const Term& a, const Term& b) { return columns_of(a.formula) < columns_of(b.formula); });
  const double tolerance = 1.2 * std::sqrt(variance);
  if (scale == Scale::plain) {
    relation.constant = rounded(relation.constant, tolerance);
  } else {
    const double factor = std::exp(relation.constant);
    relation.constant = rounded(factor, std::min(0.2, tolerance) * factor);
  }
  return std::isfinite(relation.constant) ? std::optional(relation) : std::nullopt;
}

// The steps of a greedy fit that chance would not give among so many variables.
std::vector<Step> likely_terms(std::size_t left_column, std::vector<double> with_left, double variance,
                               const Correlations& among, std::size_t most_terms) {
  std::vector<bool> barred;
  for (const Variable& variable : among.variables) barred.push_back(variable.column == left_column);
  const double chance = (10 + 4 * std::log(static_cast<double>(barred.size()))) / static_cast<double>(among.rows);
  return select_forward(among.matrix, std::move(with_left), variance, barred, most_terms,
                        std::max(0.03, 1 - std::exp(-chance)));
}

std::vector<const Variable*> variables_of(const Variable& left, std::span<const Step> steps,
                                          const Correlations& among) {
  std::vector<const Variable*> variables{&left};
  for (const Step& step : steps) variables.push_back(&among.variables[step.variable]);
  return variables;
}

std::vector<Term> all_terms(const Relation& relation) {
  std::vector<Term> terms{{relation.left}};
  for (const Term& term : relation.right) terms.push_back({term.formula, -term.coefficient});
  return terms;
}

// `a = b * c / d` reads better as `a / b = c / d`.
std::optional<std::pair<Formula, Formula>> as_two_ratios(const Relation& relation) {
  std::vector<Formula> above;
  std::vector<Formula> below;
  for (const Term& term : all_terms(relation)) {
    if (std::abs(term.coefficient) != 1) return {};
    (term.coefficient > 0 ? above : below).push_back(term.formula);
  }
  if (relation.scale == Scale::plain || above.size() != 2 || below.size() != 2) return {};
  return std::pair{above[0] / below[0], below[1] / above[1]};
}

Formula scaled(double factor, Formula formula) { return sum_of({{std::move(formula), factor}}); }

}  // namespace

std::vector<std::size_t> Relation::columns() const { return columns_of(residual()); }

Formula Relation::right_side() const {
  if (scale == Scale::plain) return shifted(sum_of(right), -constant);
  std::vector<Term> factors = right;
  if (constant != 1) factors.insert(factors.begin(), {constant_formula(constant)});
  return product_of(factors);
}

Formula Relation::residual() const {
  if (const auto ratios = as_two_ratios(*this)) return ratios->first / ratios->second;
  return scale == Scale::plain ? sum_of(all_terms(*this)) : product_of(all_terms(*this));
}

std::optional<Relation> relate(const Variable& left, std::vector<double> with_left, const Correlations& among,
                               std::size_t most_terms, const Dataset& data) {
  const std::vector<Step> steps = likely_terms(left.column, std::move(with_left), 1, among, most_terms);
  return steps.empty() ? std::nullopt : fit_relation(variables_of(left, steps, among), data);
}

std::vector<Relation> find_relations(const Correlations& among, const Search& search) {
  const std::size_t count = among.variables.size();
  std::vector<std::vector<Step>> steps(count);
  search.context.for_each(count, [&](std::size_t j) {
    const auto row = among.matrix.row(j);
    steps[j] = likely_terms(among.variables[j].column, {row.begin(), row.end()}, row[j], among, 3);
  });

  // Several columns may point to one set. The widest goes on the left, as a total does among its parts.
  struct Lead {
    std::vector<const Variable*> variables;
    double unexplained;
  };
  std::map<std::set<const Variable*>, Lead> by_set;
  for (std::size_t j = 0; j < count; ++j) {
    for (std::size_t terms = 1; terms <= steps[j].size(); ++terms) {
      const Lead lead{variables_of(among.variables[j], std::span(steps[j]).first(terms), among),
                      steps[j][terms - 1].unexplained};
      if (lead.unexplained > 1 - weakest_fit || (terms > 1 && terms < steps[j].size())) continue;
      Lead& kept = by_set.try_emplace({lead.variables.begin(), lead.variables.end()}, lead).first->second;
      if (lead.variables[0]->summary.deviation > kept.variables[0]->summary.deviation) kept = lead;
    }
  }
  std::vector<Lead> leads;
  leads.reserve(by_set.size());
  for (const auto& entry : by_set) leads.push_back(entry.second);
  std::stable_sort(leads.begin(), leads.end(),
                   [](const Lead& a, const Lead& b) { return a.unexplained < b.unexplained; });
  leads.resize(std::min(leads.size(), most_relations));

  std::vector<std::optional<Relation>> fitted(leads.size());
  search.context.for_each(leads.size(),
                          [&](std::size_t i) { fitted[i] = fit_relation(leads[i].variables, search.data); });
  std::vector<Relation> relations;
  std::set<std::vector<std::size_t>> seen;
  for (std::optional<Relation>& relation : fitted) {
    if (relation && seen.insert(relation->columns()).second) relations.push_back(std::move(*relation));
  }
  return relations;
}

std::vector<Dependency> dependencies_of(std::vector<Relation> relations, Search& search) {
  // A score is already less what noise gives; noise passes this about once in a thousand times.
  const double beyond_chance = 16 + 2 * static_cast<double>(search.scorer.outputs());
  // Where both scales fit about equally, whole exponents or the plain scale read better.
  const auto misfit = [](const Relation& relation) {
    const auto odd = [](const Term& term) { return 2 * term.coefficient != std::round(2 * term.coefficient); };
    const bool awkward =
        relation.scale == Scale::logarithmic && std::any_of(relation.right.begin(), relation.right.end(), odd);
    return std::max(1e-12, 1 - relation.fit) * (awkward ? 2 : 1) * static_cast<double>(relation.right.size());
  };
  std::erase_if(relations, [](const Relation& relation) { return relation.fit < reported_fit; });
  std::stable_sort(relations.begin(), relations.end(),
                   [&](const Relation& a, const Relation& b) { return misfit(a) < misfit(b); });
  std::vector<Dependency> dependencies;
  std::vector<std::vector<std::size_t>> reported;
  for (const Relation& relation : relations) {
    const std::vector<std::size_t> columns = relation.columns();
    const auto overlaps = [&](const std::vector<std::size_t>& other) {
      return std::includes(columns.begin(), columns.end(), other.begin(), other.end()) ||
             std::includes(other.begin(), other.end(), columns.begin(), columns.end());
    };
    if (dependencies.size() == most_reported || std::any_of(reported.begin(), reported.end(), overlaps)) continue;
    reported.push_back(columns);
    Candidates residual{{relation.residual()}};
    search.score(residual);
    // What is left of an exact relation is rounding, which tells of the values' size and not of the relation.
    Dependency dependency{relation.left, relation.right_side(), relation.fit,
                          relation.fit < 1 - 1e-13 && residual[0].scores[0] > beyond_chance};
    if (const auto ratios = as_two_ratios(relation)) {
      dependency.left = ratios->first;
      dependency.right = scaled(relation.constant, ratios->second);
    }
    dependencies.push_back(std::move(dependency));
  }
  return dependencies;
}

}  // namespace winze
