#include "winze/learn/linear.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "winze/kernels/dense.h"
#include "winze/learn/class_weight.h"
#include "winze/learn/lbfgs.h"
#include "winze/learn/linear_problem.h"
#include "winze/learn/loss.h"
#include "winze/learn/sharpness.h"

namespace winze {
namespace {

bool is_sparse(const LinearOptions& options, bool regression) {
  return options.penalty == Penalty::l1 &&
         (regression ? options.alpha != 0.0 : std::isfinite(options.inverse_strength));
}

// Whether exact curvature costs less than the steps that it saves. It does for squared error, which needs it once; for
// levels, which L-BFGS is slow with; and on small tables. Softmax needs a block for each pair of classes.
bool suits_newton(const Dataset& data, const LinearOptions& options) {
  const std::size_t scores = options.loss == ClassLoss::log_loss ? data.target.scores() : 1;
  const std::size_t size = Design::size_for(data.table) * scores;
  // With next to no ridge, nearly dependent columns need double precision.
  const bool unpenalised = options.alpha.value_or(1) < 0.01;
  if (!data.target.is_classification()) {
    return size <= (unpenalised ? std::clamp<std::size_t>(data.rows(), 256, 2000) : 256);
  }
  const std::vector<Column>& columns = data.table.columns();
  const bool levels = std::any_of(columns.begin(), columns.end(), std::mem_fn(&Column::is_category));
  return size <= 256 && ((levels && scores <= 4) || size * data.rows() <= 100'000);
}

// Of the `loss` of `y`, which for an SVM are not the problem's own.
std::vector<double> minimize(const LinearProblem& problem, RowLoss loss, std::span<const double> y,
                             const LinearOptions& options, Context& context, Effort& effort) {
  const Design& design = problem.design;
  const bool regression = loss == RowLoss::squared;
  const std::size_t scores = loss == RowLoss::softmax ? problem.scores : 1;
  const double strength = regression ? options.alpha.value_or(1) : 1 / options.inverse_strength;
  const double per_row = strength / design.total_weight();
  const bool sparse = is_sparse(options, regression);
  const ActiveSetSolver::Limits limits{sparse ? 0 : per_row, options.tol, options.max_iter};
  if (design.is_single()) return minimize_lbfgs(design, {loss, y, design.shares(), scores}, limits, context, effort);

  const auto smooth = regression ? problem.loss(context) : design_loss(design, loss, y, scores, context);
  ActiveSetSolver solver(*smooth, context, limits);
  double l1 = sparse ? per_row : 0;
  if (sparse && regression) l1 = options.alpha ? *options.alpha / problem.y_spread : solver.least_l1_for_zero() / 100;
  std::vector<double> coefficients = solver.solve(l1);
  effort = solver.effort();
  return coefficients;
}

// With three classes or more, each is set against the rest.
std::vector<double> fit_svm(const LinearProblem& problem, const LinearOptions& options, Context& context,
                            Effort& effort) {
  std::vector<Effort> efforts(problem.scores);
  std::vector<double> coefficients(problem.scores * problem.design.size());
  context.for_each(problem.scores, [&](std::size_t k) {
    const double label = class_of_score(k, problem.scores);
    std::vector<double> side(problem.y.size());
    for (std::size_t row = 0; row < side.size(); ++row) side[row] = problem.y[row] == label ? 1 : 0;
    const std::vector<double> own = minimize(problem, RowLoss::squared_hinge, side, options, context, efforts[k]);
    std::copy(own.begin(), own.end(), coefficients.begin() + k * own.size());
  });
  for (const Effort& own : efforts) effort = {std::max(effort.steps, own.steps), effort.converged && own.converged};
  return coefficients;
}

}  // namespace

LinearWeights fit_linear_weights(const Dataset& data, const LinearOptions& options, Context& context) {
  validate(options);
  if (data.target.is_classification()) require_varied_target(data);
  const bool sparse = is_sparse(options, !data.target.is_classification());
  const bool newton = sparse || suits_newton(data, options);
  const std::size_t gram_width = newton ? std::min<std::size_t>(data.rows(), sparse ? 200 : 2000) : 0;
  const LinearProblem problem(data, class_weighted(data, options.class_weight), true, gram_width, context,
                              newton ? Precision::full : Precision::single);
  const Design& design = problem.design;
  const bool svm = data.target.is_classification() && options.loss == ClassLoss::squared_hinge;
  Effort effort;
  std::vector<double> coefficients = svm ? fit_svm(problem, options, context, effort)
                                         : minimize(problem, problem.row_loss, problem.y, options, context, effort);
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
    const double factor = fit_sharpness(
        data, class_weighted(data, options.class_weight), data.rows(),
        [&](const Table& rows) { return margins.scores(rows, context); }, context);
    rescale(0, factor, weights.intercepts);
    for (LinearTerm& term : weights.terms) rescale(0, factor, term.weights.values);
  }
  return std::make_shared<LinearModel>(data.table.schema(), data.target, std::move(weights.terms),
                                       std::move(weights.intercepts), link);
}

}  // namespace winze
