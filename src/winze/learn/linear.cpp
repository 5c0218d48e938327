#include "winze/learn/linear.h"

#include <algorithm>
#include <numeric>

#include "winze/kernels/dense.h"
#include "winze/learn/class_weight.h"
#include "winze/learn/lbfgs.h"
#include "winze/learn/linear_problem.h"
#include "winze/learn/loss.h"
#include "winze/learn/sharpness.h"

namespace winze {
namespace {

// Whether forming the curvature costs less than the steps that it saves. Softmax needs a block for each pair of
// classes.
bool suits_newton(const LinearProblem& problem, std::size_t size) {
  const std::size_t rows = problem.design.rows();
  if (problem.row_loss == RowLoss::squared) return size <= std::clamp<std::size_t>(rows, 256, 2000);
  return size <= 256 && (problem.row_loss != RowLoss::softmax || problem.scores <= 4 || rows <= 1000);
}

std::vector<double> minimize(SmoothLoss& loss, const LinearProblem& problem, const LinearOptions& options,
                             Context& context, Effort& effort) {
  const Design& design = problem.design;
  const bool regression = problem.row_loss == RowLoss::squared;
  ActiveSetSolver::Limits limits{0, options.tol, options.max_iter};
  const double per_row =
      (regression ? options.alpha.value_or(1) : 1 / options.inverse_strength) / design.total_weight();
  const bool sparse = options.penalty == Penalty::l1 && per_row > 0;
  if (!sparse) limits.l2 = per_row;
  if (sparse || suits_newton(problem, loss.size())) {
    ActiveSetSolver solver(loss, context, limits);
    double l1 = sparse ? per_row : 0;
    if (sparse && regression) l1 = options.alpha ? *options.alpha / problem.y_spread : solver.least_l1_for_zero() / 100;
    std::vector<double> coefficients = solver.solve(l1);
    effort = solver.effort();
    return coefficients;
  }
  std::vector<double> scales(loss.size());
  for (std::size_t id = 0; id < scales.size(); ++id) {
    scales[id] = id < design.size() ? design.mean_square(id) * (regression ? 1 : 0.25) : scales[id - design.size()];
  }
  return minimize_lbfgs(loss, scales, limits, context, effort);
}

// With three classes or more, each is set against the rest.
std::vector<double> fit_svm(const LinearProblem& problem, const LinearOptions& options, Context& context,
                            Effort& effort) {
  std::vector<Effort> efforts(problem.scores);
  std::vector<double> coefficients(problem.scores * problem.design.size());
  context.for_each(problem.scores, [&](std::size_t k) {
    const double label = problem.scores == 1 ? 1 : static_cast<double>(k);
    std::vector<double> side(problem.y.size());
    for (std::size_t row = 0; row < side.size(); ++row) side[row] = problem.y[row] == label ? 1 : 0;
    const auto loss = design_loss(problem.design, RowLoss::squared_hinge, side, 1, context);
    const std::vector<double> own = minimize(*loss, problem, options, context, efforts[k]);
    std::copy(own.begin(), own.end(), coefficients.begin() + k * own.size());
  });
  for (const Effort& own : efforts) effort = {std::max(effort.steps, own.steps), effort.converged && own.converged};
  return coefficients;
}

}  // namespace

LinearWeights fit_linear_weights(const Dataset& data, const LinearOptions& options, Context& context) {
  validate(options);
  if (data.target.is_classification()) require_varied_target(data);
  const std::size_t gram_width = std::min<std::size_t>(data.rows(), options.penalty == Penalty::l1 ? 200 : 2000);
  const LinearProblem problem(data, class_weighted(data, options.class_weight), true, gram_width, context);
  const Design& design = problem.design;
  const bool svm = data.target.is_classification() && options.loss == ClassLoss::squared_hinge;
  Effort effort;
  std::vector<double> coefficients = svm ? fit_svm(problem, options, context, effort)
                                         : minimize(*problem.loss(context), problem, options, context, effort);
  problem.to_raw_units(coefficients);

  LinearWeights result{.steps = effort.steps, .converged = effort.converged};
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
  return linear_model(fit_linear_weights(data, options, context), data, options, context);
}

std::shared_ptr<const LinearModel> linear_model(LinearWeights weights, const Dataset& data,
                                                const LinearOptions& options, Context& context) {
  const Link link = link_for(data.target);
  if (link == Link::softmax && options.loss == ClassLoss::log_loss) {
    // A shift common to all classes changes no probability, so the solver leaves it to chance.
    const double sum = std::accumulate(weights.intercepts.begin(), weights.intercepts.end(), 0.0);
    for (double& intercept : weights.intercepts) intercept -= sum / static_cast<double>(weights.intercepts.size());
  }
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
