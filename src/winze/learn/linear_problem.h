#pragma once

#include "winze/data/dataset.h"
#include "winze/learn/covariances.h"
#include "winze/learn/smooth_loss.h"

namespace winze {

// A dataset made ready for the linear solvers. A numeric target is standardised too, so that tolerances have no unit.
struct LinearProblem {
  // Squared error goes through a Gram matrix where that has at most `gram_width` columns.
  LinearProblem(const Dataset& data, std::span<const double> weights, bool standardize, std::size_t gram_width,
                Context& context, Precision precision = Precision::full);

  // Squared error or log loss, as the target calls for.
  std::unique_ptr<SmoothLoss> loss(Context& context) const;

  // Turns the solver's coefficients into the units of the table and the target.
  void to_raw_units(std::span<double> coefficients) const;

  std::optional<Covariances> covariances;  // of the columns and the target, where they replace the rows
  Design design;
  bool by_gram;
  std::size_t scores;
  RowLoss row_loss;
  std::vector<double> y;
  double y_mean = 0;
  double y_spread = 1;
};

}  // namespace winze
