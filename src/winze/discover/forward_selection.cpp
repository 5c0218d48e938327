#include "winze/discover/forward_selection.h"

#include <algorithm>
#include <numeric>

#include "winze/base/sort.h"
#include "winze/discover/guards.h"
#include "winze/discover/linear_design.h"
#include "winze/formula/evaluate.h"
#include "winze/learn/loss.h"

namespace winze {
namespace {

constexpr std::size_t second_look_rows = 16'384;
constexpr std::size_t finalists = 100;

}  // namespace

ForwardSelection::ForwardSelection(const Search& search, Dataset columns)
    : search_(search), model_(std::move(columns)) {
  for (const Column& column : model_.table.columns())
    add_to_design(column, summarise(column.values(), model_.weights), design_);
  refit();
}

Offers ForwardSelection::take_best(const Offers& pool, std::size_t count) {
  Offers best = thinned(pool);
  LinearGains gains(model_, design_, scores_, second_look_rows, search_.context);
  std::vector<Look> looks(best.size());
  std::vector<const float*> columns(best.size());
  search_.context.for_each(best.size(), [&](std::size_t i) {
    std::vector<double> values(gains.rows());
    evaluate(best[i]->candidate.formula, search_.data.table, 0, values);
    looks[i] = look_at(values);
    columns[i] = looks[i].standard.data();
  });
  gains.set_pool(std::move(columns));
  // What the best of so many would gain by chance.
  const double least =
      2 + 2 * std::log(static_cast<double>(pool.size())) + 2 * static_cast<double>(scores_.columns - 1);
  const double loss_per_gain = loss_per_chi_square(model_.target, mean_loss(model_, scores_), gains.rows());
  const std::size_t before = features.size();
  for (double first = 0; features.size() < before + count;) {
    const Rows order = by_worth(gains, best);
    if (order.empty()) break;
    const double gain = worth(gains, best, order[0]);
    if (gain < least || gain < 0.08 * first) break;
    first = std::max(first, gain);
    gains.take(order[0]);
    adopt(best[order[0]]->candidate, looks[order[0]].summary, gain * loss_per_gain);
  }
  if (features.size() > before) refit();
  return best;
}

double ForwardSelection::worth(const LinearGains& gains, const Offers& pool, std::size_t i) const {
  const double share = static_cast<double>(gains.rows()) / static_cast<double>(model_.rows());
  const double simplicity = 1 - 0.004 * static_cast<double>(pool[i]->size);
  return gains.gain(i) * simplicity - 0.5 * share * pool[i]->stored_means;
}

Rows ForwardSelection::by_worth(const LinearGains& gains, const Offers& pool) const {
  std::vector<double> losses;
  for (std::size_t i = 0; i < pool.size(); ++i) losses.push_back(-worth(gains, pool, i));
  return sort_order(losses);
}

// The best on a sample: some for what they gain after one another, so that they are not all alike.
Offers ForwardSelection::thinned(const Offers& pool) const {
  if (pool.size() <= finalists) return pool;
  LinearGains gains(model_, design_, scores_, first_look_rows, search_.context);
  std::vector<const float*> columns;
  columns.reserve(pool.size());
  for (const auto& offer : pool) columns.push_back(offer->first_look.standard.data());
  gains.set_pool(std::move(columns));
  std::vector<bool> kept(pool.size());
  Offers best;
  constexpr std::size_t steps = 10;
  for (std::size_t step = 1; step <= steps; ++step) {
    const Rows order = by_worth(gains, pool);
    for (std::size_t i = 0; i < order.size() && best.size() < finalists * step / steps; ++i) {
      if (!kept[order[i]]) best.push_back(pool[order[i]]);
      kept[order[i]] = true;
    }
    if (order.empty() || gains.gain(order[0]) <= 0) break;
    gains.take(order[0]);
  }
  return best;
}

// Outliers are held back only where that suits the residual better than leaving them be.
void ForwardSelection::adopt(const Candidate& candidate, const Summary& summary, double gain) {
  const std::array forms{with_guard(candidate.formula, summary), with_wide_guard(candidate.formula, search_.data)};
  const Derivatives derivatives = row_derivatives(model_, scores_);
  std::array<std::vector<double>, 2> values;
  std::array<double, 2> fits{};
  for (std::size_t form = 0; form < forms.size(); ++form) {
    values[form] = evaluate(forms[form], search_.data.table);
    double squares = 1e-300;
    std::vector<double> products(scores_.columns);
    for (std::size_t row = 0; row < model_.rows(); ++row) {
      const double offset = values[form][row] - summary.mean;
      squares += model_.weight(row) * offset * offset;
      for (std::size_t k = 0; k < products.size(); ++k)
        products[k] += model_.weight(row) * offset * derivatives.gradients(row, k);
    }
    fits[form] = std::inner_product(products.begin(), products.end(), products.begin(), 0.0) / squares;
  }
  const std::size_t form = fits[1] > 1.01 * fits[0] && !model_.target.is_classification() ? 1 : 0;
  features.push_back({"", forms[form], std::string(candidate.family), gain});
  design_.push_back(standardised(values[form], summary));
  model_.table = model_.table.beside(Table({added_column(features.size(), std::move(values[form]))}));
}

void ForwardSelection::refit() { scores_ = linear_scores(model_, all_rows(model_.rows()), search_.context); }

}  // namespace winze
