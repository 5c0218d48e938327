#include "winze/select/lasso_path.h"

#include <algorithm>
#include <utility>

#include "winze/learn/active_set.h"
#include "winze/learn/linear_problem.h"

namespace winze {
namespace {

// Names the terms in the table's order, and returns each predictor's place among them.
Ids name_terms(const Table& table, const Design& design, LassoPath& path) {
  Ids first_term;
  for (std::size_t j = 0; j < table.width(); ++j) {
    first_term.push_back(path.terms.size());
    if (!table[j].is_category()) path.terms.push_back(table[j].name());
    for (const std::string& level : table[j].spec().levels) path.terms.push_back(table[j].name() + "=" + level);
    path.term_columns.resize(path.terms.size(), j);
  }
  Ids term_of(design.size());
  path.term_spreads.resize(path.terms.size());
  for (std::size_t id = 1; id < design.size(); ++id) {
    term_of[id] = first_term[design[id].column] + std::max(design[id].level, 0);
    path.term_spreads[term_of[id]] = design[id].spread;
  }
  return term_of;
}

std::vector<double> falling_from(double top, double last_share, int count) {
  std::vector<double> alphas(count);
  for (int i = 0; i < count; ++i) alphas[i] = top * std::pow(last_share, i / std::max(1.0, count - 1.0));
  return alphas;
}

// Notes in a path when each column enters, and how long it stays.
class Entries {
 public:
  explicit Entries(LassoPath& path)
      : path_(path), last_seen_(path.names.size(), path.alphas.size()), size_at_entry_(path.names.size()) {
    path.entry_alphas.resize(path.names.size());
    path.survival.resize(path.names.size());
  }

  // Of a standardised weight that is not zero. Steps ascend.
  void note(std::size_t step, std::size_t column, double weight) {
    if (last_seen_[column] == path_.alphas.size()) {
      path_.entry_order.push_back(column);
      path_.entry_alphas[column] = path_.alphas[step];
    }
    if (path_.entry_alphas[column] == path_.alphas[step]) size_at_entry_[column] += std::abs(weight);
    if (std::exchange(last_seen_[column], step) != step) ++path_.survival[column];
  }

  void finish() {
    for (double& share : path_.survival) share /= static_cast<double>(path_.alphas.size());
    std::stable_sort(path_.entry_order.begin(), path_.entry_order.end(), [&](std::size_t a, std::size_t b) {
      return std::pair(path_.entry_alphas[a], size_at_entry_[a]) > std::pair(path_.entry_alphas[b], size_at_entry_[b]);
    });
  }

 private:
  LassoPath& path_;
  std::vector<std::size_t> last_seen_;
  std::vector<double> size_at_entry_;
};

}  // namespace

std::vector<std::size_t> LassoPath::columns_at(std::size_t step) const {
  std::vector<bool> used(names.size());
  for (std::size_t i = 0; i < weights.columns; ++i) {
    if (weights(step, i) != 0) used[term_columns[i % terms.size()]] = true;
  }
  std::vector<std::size_t> columns = entry_order;
  std::erase_if(columns, [&](std::size_t column) { return !used[column]; });
  return columns;
}

LassoPath lasso_path(const Dataset& data, const LassoOptions& options, Context& context, std::vector<double> alphas) {
  validate(options);
  require_varied_target(data);
  for (const double alpha : alphas) require(alpha > 0 && std::isfinite(alpha), "alphas must be above 0; got {}", alpha);
  const LinearProblem problem(data, data.weights, options.standardize, std::min<std::size_t>(2 * data.rows(), 3000),
                              context);
  const Design& design = problem.design;
  const auto loss = problem.loss(context);
  ActiveSetSolver solver(*loss, context);
  const double top = solver.least_l1_for_zero() * problem.y_spread;
  const bool wide = static_cast<double>(design.size() - 1) > std::max<double>(design.rows(), design.total_weight());
  if (alphas.empty()) alphas = falling_from(top, options.eps.value_or(wide ? 1e-2 : 1e-3), options.n_alphas);
  std::sort(alphas.rbegin(), alphas.rend());

  LassoPath path{std::move(alphas), data.table.names()};
  const Ids term_of = name_terms(data.table, design, path);
  const std::size_t steps = path.alphas.size();
  path.scores = problem.scores;
  path.weights = Matrix(steps, path.scores * path.terms.size());
  path.intercepts = Matrix(steps, path.scores);
  Entries entries(path);
  const double loss_offset = problem.row_loss == RowLoss::squared ? 0.5 - solver.loss() : 0;
  std::vector<double> raw;
  for (std::size_t step = 0; step < steps; ++step) {
    context.progress("Lasso path", static_cast<double>(step) / static_cast<double>(steps));
    const std::vector<double>& solution = solver.solve(path.alphas[step] / problem.y_spread);
    raw = solution;
    problem.to_raw_units(raw);
    path.losses.push_back(std::max(0.0, solver.loss() + loss_offset) * problem.y_spread * problem.y_spread);
    for (std::size_t k = 0; k < path.scores; ++k) {
      path.intercepts(step, k) = raw[k * design.size()];
      for (std::size_t id = 1, i = k * design.size() + 1; id < design.size(); ++id, ++i) {
        if (raw[i] == 0) continue;
        path.weights(step, k * path.terms.size() + term_of[id]) = raw[i];
        entries.note(step, design[id].column, solution[i]);
      }
    }
  }
  entries.finish();
  return path;
}

}  // namespace winze
