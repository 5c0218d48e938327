#include "winze/discover/directions.h"

#include <algorithm>

#include "winze/base/linear_algebra.h"
#include "winze/base/sort.h"
#include "winze/kernels/dense.h"

namespace winze {
namespace {

constexpr std::size_t most_columns = 48;
constexpr std::size_t most_terms = 8;

// `loadings` are on the standardised variables. The heaviest term gets a coefficient of 1.
Formula weighted_sum(const Correlations& among, std::span<const std::size_t> chosen, std::span<const double> loadings) {
  const std::vector<std::size_t> order = largest_first(loadings);
  const auto in_units = [&](std::size_t i) { return loadings[i] / among.variables[chosen[i]].summary.deviation; };
  std::vector<Term> terms;
  for (const std::size_t i : order) {
    const Variable& variable = among.variables[chosen[i]];
    const double coefficient = in_units(i) / in_units(order[0]);
    // One missing term would make the whole sum missing.
    const bool has_gaps = 100 * variable.summary.known < 97 * std::min<std::size_t>(among.rows, 4'096);
    const double typical = rounded(variable.summary.median, variable.summary.deviation / 10);
    terms.push_back({has_gaps ? apply(Op::fill, variable.formula, constant_formula(typical)) : variable.formula,
                     rounded(coefficient, 0.025 * std::abs(coefficient))});
  }
  return sum_of(std::move(terms));
}

// The covariances of the variables and then the targets, over the rows that `weights` pick out.
struct Region {
  Region(const Correlations& among, const std::vector<std::vector<float>>& targets, std::vector<float> weights,
         Context& context) {
    for (std::size_t row = 0; row < among.weights.size(); ++row) weights[row] *= among.weights[row];
    const std::vector<float> ones(among.rows, 1);
    std::vector<const float*> columns = among.standard_columns();
    for (const std::vector<float>& target : targets) columns.push_back(target.data());
    const std::size_t count = columns.size();
    columns.push_back(ones.data());
    const Matrix sums = gram(columns, among.rows, context, weights);
    rows = sums(count, count);
    covariances = Matrix(count, count);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < count; ++j)
        covariances(i, j) = (sums(i, j) - sums(i, count) * sums(j, count) / rows) / rows;
      covariances(i, i) = covariances(i, i) * (1 + 1e-3) + 1e-4;  // a little ridge, against huge opposed terms
    }
  }

  double rows;
  Matrix covariances;
};

void add_directions(const Correlations& among, const Region& region, std::optional<Scale> only, bool with_prefixes,
                    std::vector<Formula>& formulas) {
  const std::size_t count = among.variables.size();
  std::vector<bool> barred(region.covariances.rows, true);
  for (std::size_t j = 0; j < count; ++j) {
    const Variable& variable = among.variables[j];
    barred[j] = (only && variable.scale != *only) || uses(variable.formula, Op::abs);
  }
  for (std::size_t target = count; target < region.covariances.rows && region.rows >= 30; ++target) {
    const auto row = region.covariances.row(target);
    const auto steps =
        select_forward(region.covariances, {row.begin(), row.end()}, row[target], barred, most_terms, 6 / region.rows);
    std::vector<std::size_t> chosen;
    for (const Step& step : steps) {
      chosen.push_back(step.variable);
      const bool wanted = chosen.size() == steps.size() || (with_prefixes && chosen.size() <= 4);
      if (chosen.size() < 2 || !wanted) continue;
      const auto loadings = regress(region.covariances, row, chosen);
      if (!loadings) continue;
      Formula formula = weighted_sum(among, chosen, *loadings);
      if (std::find(formulas.begin(), formulas.end(), formula) == formulas.end())
        formulas.push_back(std::move(formula));
    }
  }
}

Candidates scored(Search& search, std::vector<Formula> formulas, std::string_view family) {
  Candidates candidates;
  for (Formula& formula : formulas) candidates.push_back(search.candidate(std::move(formula), family));
  search.score(candidates);
  return candidates;
}

}  // namespace

Candidates direction_candidates(Search& search) {
  const Correlations among(search, search.important_numbers(most_columns),
                           std::array{Scale::plain, Scale::logarithmic});
  if (among.variables.size() < 2) return {};
  std::vector<std::vector<float>> targets(search.scorer.outputs(), std::vector<float>(among.rows));
  for (std::size_t k = 0; k < targets.size(); ++k) {
    for (std::size_t row = 0; row < among.rows; ++row) {
      targets[k][row] = search.scorer.gradient(row, 0, k) / (among.weights.empty() ? 1 : among.weights[row]);
    }
  }
  std::vector<Formula> formulas;
  const Region everywhere(among, targets, std::vector<float>(among.rows, 1), search.context);
  for (const std::optional<Scale> only :
       {std::optional(Scale::plain), std::optional(Scale::logarithmic), std::optional<Scale>()}) {
    add_directions(among, everywhere, only, true, formulas);
  }
  // Where the target bends, each side of an important column has a direction of its own.
  const std::size_t halved = std::min<std::size_t>(among.variables.size(), targets.size() > 1 ? 1 : 4);
  for (std::size_t j = 0; j < halved; ++j) {
    const Variable& variable = among.variables[j];
    for (const bool upper : {false, true}) {
      std::vector<float> inside;
      for (const double value : variable.values) inside.push_back((value > variable.summary.median) == upper ? 1 : 0);
      add_directions(among, Region(among, targets, std::move(inside), search.context), {}, false, formulas);
    }
  }
  return scored(search, std::move(formulas), "directions");
}

Candidates component_candidates(Search& search) {
  constexpr std::size_t most_components = 3;
  const Correlations among(search, search.important_numbers(most_columns), std::array{Scale::plain});
  const std::size_t count = among.variables.size();
  if (count < 3) return {};
  // Independent columns give eigenvalues up to about this, by chance alone.
  const double noise = std::pow(1 + std::sqrt(static_cast<double>(count) / static_cast<double>(among.rows)), 2);
  const Eigensystem system = symmetric_eigensystem(among.matrix);
  std::vector<Formula> formulas;
  for (std::size_t k = count; k-- > count - most_components && system.values[k] > 1.1 * noise;) {
    const auto vector = system.vectors.row(k);
    std::vector<std::size_t> chosen = largest_first(vector);
    std::vector<double> loadings;
    for (const std::size_t j : chosen) {
      if (loadings.size() < most_terms && std::abs(vector[j]) > 0.25 * std::abs(vector[chosen[0]]))
        loadings.push_back(vector[j]);
    }
    chosen.resize(loadings.size());
    if (chosen.size() >= 2) formulas.push_back(weighted_sum(among, chosen, loadings));
  }
  return scored(search, std::move(formulas), "components");
}

}  // namespace winze
