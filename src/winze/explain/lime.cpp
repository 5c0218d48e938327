#include "winze/explain/lime.h"

#include <algorithm>
#include <numeric>

#include "winze/base/linear_algebra.h"
#include "winze/base/sort.h"
#include "winze/explain/neighbours.h"
#include "winze/kernels/dense.h"
#include "winze/learn/active_set.h"
#include "winze/metrics/metric.h"

namespace winze {
namespace {

// Weights that sum to 1. An effective number of neighbours too small to fit anything is an error.
std::vector<double> kernel_weights(std::vector<double> squared_distances, double width) {
  std::vector<double> weights = std::move(squared_distances);
  for (double& weight : weights) weight = std::exp(-weight / width / width / 2);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  require(dot(weights, weights) < 0.5, "kernel_width {} leaves no weight on any neighbour; widen it", width);
  return weights;
}

struct Standardised {
  double mean;
  double deviation;
};

// Makes `values` centred, of unit variance, and scaled by the roots of the weights: dot products are then correlations.
Standardised standardise(std::span<double> values, std::span<const double> weights, std::span<const double> roots) {
  const double first = values[0];
  rescale(first, 1, values);  // so that a constant becomes exactly zero
  const double mean = dot(values, weights);
  multiply(values, roots, values);
  axpy(-mean, roots, values);
  const double deviation = std::sqrt(dot(values, values));
  rescale(0, deviation > 0 ? 1 / deviation : 0, values);
  return {first + mean, deviation};
}

// The first `most` variables that the Lasso takes in as its penalty falls.
std::vector<std::size_t> lasso_choice(const Matrix& products, const std::vector<double>& correlations, std::size_t most,
                                      Context& context) {
  constexpr int most_steps = 40;  // each takes about 30% off the penalty
  const auto loss = quadratic_loss(products, correlations);
  ActiveSetSolver solver(*loss, context);
  const double top = solver.least_l1_for_zero();
  std::vector<std::size_t> chosen;
  for (int step = 1; step <= most_steps && top > 0 && chosen.size() < std::min(most, products.rows); ++step) {
    const std::vector<double>& coefficients = solver.solve(std::ldexp(top, -step / 2) * (step % 2 == 0 ? 1 : 0.7));
    chosen = largest_first(coefficients);
    std::erase_if(chosen, [&](std::size_t i) { return coefficients[i] == 0; });
  }
  chosen.resize(std::min(chosen.size(), most));
  return chosen;
}

struct Surrogate {
  std::vector<std::size_t> parts;
  std::vector<double> coefficients = {};  // of standardised variables
  double score = 0;
};

// The Lasso chooses the parts, and least squares then sizes them, so that the penalty does not shrink a slope.
Surrogate fit_surrogate(const Matrix& described, std::span<const double> outcome, std::size_t most, Context& context) {
  std::vector<double> correlations(described.rows);
  for (std::size_t part = 0; part < described.rows; ++part) correlations[part] = dot(described.row(part), outcome);
  // Parts vary independently, so one that ranks far down alone is not chosen beside the others either.
  std::vector<std::size_t> candidates = largest_first(correlations);
  candidates.resize(std::min(candidates.size(), 4 * most + 24));
  std::vector<const double*> columns;
  std::vector<double> kept;
  for (const std::size_t part : candidates) {
    columns.push_back(described.row(part).data());
    kept.push_back(correlations[part]);
  }
  const Matrix products = gram(columns, outcome.size(), context);
  const std::vector<std::size_t> chosen = lasso_choice(products, kept, most, context);

  Surrogate surrogate{items_at(candidates, chosen)};
  Matrix normal = submatrix(products, chosen, chosen);
  for (std::size_t i = 0; i < normal.rows; ++i) normal(i, i) += 1e-12;
  const std::vector<double> right = items_at(kept, chosen);
  const auto solved = solve_positive_definite(normal, right);
  if (!solved) fail("the neighbours cannot tell the parts apart; raise n_samples or kernel_width");
  surrogate.coefficients = *solved;
  surrogate.score = std::clamp(dot(*solved, right), 0.0, 1.0);
  return surrogate;
}

LimeExplanation explain_row(const Model& model, const NeighbourMaker& maker, const Table& rows, std::size_t row,
                            const LimeOptions& options, Context& context) {
  Neighbours neighbours = maker.around(rows, row, context);
  const Matrix predictions = model.predict_conformed(neighbours.table, context);
  const std::size_t likeliest = predictions.columns == 2 ? 1 : predicted_class(predictions.row(0));
  const std::size_t output = positive_class(model.target(), options.label.value_or("")).value_or(likeliest);
  std::vector<double> outcome = predictions.column(output);

  Matrix& described = neighbours.described;
  const double width = options.kernel_width.value_or(0.75 * std::sqrt(described.rows) * std::max(options.noise, 1.0));
  const std::vector<double> weights = kernel_weights(std::move(neighbours.squared_distances), width);
  std::vector<double> roots = weights;
  for (double& root : roots) root = std::sqrt(root);
  const Standardised target = standardise(outcome, weights, roots);
  LimeExplanation explanation{output, predictions(0, output), target.mean, target.mean, 1};
  if (target.deviation == 0) return explanation;
  std::vector<Standardised> moments;
  for (std::size_t part = 0; part < described.rows; ++part) {
    moments.push_back(standardise(described.row(part), weights, roots));
  }

  const std::size_t most = options.n_features ? *options.n_features : described.rows;
  const Surrogate surrogate = fit_surrogate(described, outcome, most, context);
  explanation.score = surrogate.score;
  std::vector<double> effects;
  for (std::size_t i = 0; i < surrogate.parts.size(); ++i) {
    const Standardised& part = moments[surrogate.parts[i]];
    effects.push_back(surrogate.coefficients[i] * target.deviation / part.deviation);
    explanation.intercept -= effects[i] * part.mean;
  }
  explanation.local_prediction = explanation.intercept;
  for (const std::size_t i : largest_first(effects)) {
    explanation.terms.push_back(maker.term(rows, row, surrogate.parts[i], effects[i]));
    if (!explanation.terms.back().is_slope) explanation.local_prediction += effects[i];
  }
  return explanation;
}

}  // namespace

Lime lime(const Model& model, const Table& background, const Table& rows, const LimeOptions& options, Context& context,
          std::span<const ColumnGroup> groups) {
  validate(options);
  require(background.rows() > 0, "LIME needs at least one background row");
  require(!model.schema().empty(), "LIME needs at least one column");
  require(!options.label || model.target().is_classification(), "label names a class, but this is a regression");
  const Table explained = conform(rows, model.schema());
  std::vector<Part> parts = parts_of(explained, groups);
  Lime result;
  for (const Part& part : parts) result.names.push_back(part.name);
  const Rows drawn = sample_rows(background.rows(), lime_background_rows, options.seed);
  const NeighbourMaker maker(conform(background, model.schema()).take(drawn), std::move(parts), options, context);
  result.rows.resize(explained.rows());
  context.for_each(explained.rows(), [&](std::size_t row) {
    context.progress("explaining rows", row, explained.rows());
    result.rows[row] = explain_row(model, maker, explained, row, options, context);
  });
  return result;
}

}  // namespace winze
