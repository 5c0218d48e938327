#include "winze/learn/linear.h"

#include <algorithm>

#include "winze/kernels/dense.h"
#include "winze/learn/class_weight.h"
#include "winze/learn/lbfgs.h"
#include "winze/learn/linear_problem.h"
#include "winze/learn/sharpness.h"

namespace winze {
namespace {

// Past this many coefficients, forming the curvature costs more than the steps it saves.
constexpr std::size_t newton_size = 256;

std::vector<double> minimize(SmoothLoss& loss, const LinearProblem& problem, const LinearOptions& options,
                             Context& context) {
  const Design& design = problem.design;
  const bool regression = problem.row_loss == RowLoss::squared;
  ActiveSetSolver::Limits limits{0, options.tol, options.max_iter};
  const double per_row = (regression ? options.alpha.value_or(1) : 1 / options.inverse_strength) / design.total_weight();
  if (options.penalty == Penalty::l1 && per_row > 0) {
    ActiveSetSolver solver(loss, context, limits);
    const double top = solver.least_l1_for_zero();
    return solver.solve(!regression ? per_row : options.alpha ? *options.alpha / problem.y_spread : top / 100);
  }
  limits.l2 = per_row;
  if (loss.size() <= std::max(newton_size, regression ? std::min<std::size_t>(design.rows(), 2000) : 0)) {
    return ActiveSetSolver(loss, context, limits).solve(0);
  }
  std::vector<double> scales(loss.size());
  for (std::size_t id = 0; id < scales.size(); ++id) {
    scales[id] = id < design.size() ? design.mean_square(id) * (regression ? 1 : 0.25) : scales[id - design.size()];
  }
  return minimize_lbfgs(loss, scales, limits, context);
}

// With three classes or more, each is set against the rest.
std::vector<double> fit_svm(const LinearProblem& problem, const LinearOptions& options, Context& context) {
  std::vector<double> coefficients(problem.scores * problem.design.size());
  context.for_each(problem.scores, [&](std::size_t k) {
    const double label = problem.scores == 1 ? 1 : static_cast<double>(k);
    std::vector<double> side(problem.y.size());
    for (std::size_t row = 0; row < side.size(); ++row) side[row] = problem.y[row] == label ? 1 : 0;
    const auto loss = design_loss(problem.design, RowLoss::squared_hinge, side, 1, context);
    const std::vector<double> own = minimize(*loss, problem, options, context);
    std::copy(own.begin(), own.end(), coefficients.begin() + k * own.size());
  });
  return coefficients;
}

}  // namespace

LinearWeights fit_linear_weights(const Dataset& data, const LinearOptions& options, Context& context) {
  validate(options);
  if (data.target.is_classification()) require_varied_target(data);
  const LinearProblem problem(data, class_weighted(data, options.class_weight), true, context);
  const Design& design = problem.design;
  const bool svm = data.target.is_classification() && options.loss == ClassLoss::squared_hinge;
  const std::size_t gram_width = options.penalty == Penalty::l1 ? 200 : 2000;
  std::vector<double> coefficients =
      svm ? fit_svm(problem, options, context)
          : minimize(*problem.loss(std::min(gram_width, design.rows()), context), problem, options, context);
  problem.to_raw_units(coefficients);

  LinearWeights result;
  for (const Column& column : data.table.columns()) {
    result.terms.push_back({Matrix(column.is_category() ? column.spec().levels.size() : 1, problem.scores)});
  }
  for (std::size_t k = 0; k < problem.scores; ++k) {
    result.intercepts.push_back(coefficients[k * design.size()]);
    for (std::size_t id = 1; id < design.size(); ++id) {
      LinearTerm& term = result.terms[design[id].column];
      term.weights(std::max(design[id].level, 0), k) = coefficients[k * design.size() + id];
      term.fill = design[id].mean;
      term.spread = design[id].spread;
    }
  }
  return result;
}

std::shared_ptr<const LinearModel> fit_linear(const Dataset& data, const LinearOptions& options, Context& context) {
  LinearWeights weights = fit_linear_weights(data, options, context);
  const Link link = !data.target.is_classification() ? Link::identity
                    : data.target.scores() == 1      ? Link::logistic
                                                     : Link::softmax;
  if (link != Link::identity && options.loss == ClassLoss::squared_hinge) {
    const LinearModel margins(data.table.schema(), data.target, weights.terms, weights.intercepts, link);
    const double factor =
        fit_sharpness(margins.scores(data.table, context), data.y, class_weighted(data, options.class_weight), context);
    rescale(0, factor, weights.intercepts);
    for (LinearTerm& term : weights.terms) rescale(0, factor, term.weights.values);
  }
  return std::make_shared<LinearModel>(data.table.schema(), data.target, std::move(weights.terms),
                                       std::move(weights.intercepts), link);
}

}  // namespace winze
