#include "winze/discover/shapes.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/rounding.h"

namespace winze {

Candidates shapes_of(const Candidate& parent, const Search& search) {
  std::vector<double> values(std::min<std::size_t>(search.data.rows(), 2'048));
  evaluate(parent.formula, search.data.table, 0, values);
  const std::vector<double> sorted = sorted_values(values);
  if (sorted.size() < 20) return {};
  const auto quantile = [&](double share) {
    return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
  };
  const bool is_column = parent.formula.op == Op::column;
  Candidates shapes;
  const auto add = [&](Formula formula) {
    shapes.push_back({std::move(formula), is_column ? "shapes" : parent.family});
  };
  const Formula zero = constant_formula(0);
  double last_knot = sorted.front();
  for (const double share : {0.02, 0.06, 0.15, 0.3, 0.5, 0.7, 0.85, 0.94, 0.98}) {
    const double knot = rounded(
        quantile(share), std::min(quantile(share + 0.01) - quantile(share), quantile(share) - quantile(share - 0.01)));
    if (knot <= last_knot || knot >= sorted.back()) continue;
    last_knot = knot;
    // Beside the column itself, which the model has, both sides of a hinge do the same.
    if (!is_column || share >= 0.5) add(apply(Op::max, shifted(parent.formula, knot), zero));
    if (!is_column || share < 0.5) add(apply(Op::min, shifted(parent.formula, knot), zero));
    if (!is_column && share >= 0.3 && share <= 0.7) add(apply(Op::abs, shifted(parent.formula, knot)));
  }
  if (sorted.front() > 0) add(apply(Op::log, parent.formula));
  if (sorted.front() == 0)
    add(apply(Op::log, shifted(parent.formula, -round_down(*std::upper_bound(sorted.begin(), sorted.end() - 1, 0.0)))));
  if (sorted.front() >= 0) add(apply(Op::sqrt, parent.formula));
  add(apply(Op::power, shifted(parent.formula, rounded(quantile(0.5), (quantile(0.6) - quantile(0.4)) / 4)),
            constant_formula(2)));
  return shapes;
}

}  // namespace winze
