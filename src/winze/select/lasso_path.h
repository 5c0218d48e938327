#pragma once

#include "winze/base/matrix.h"
#include "winze/base/options.h"
#include "winze/data/dataset.h"

namespace winze {

struct LassoOptions {
  int n_alphas = 100;
  std::optional<double> eps = {};
  bool standardize = true;

  static void describe(auto& option) {
    option("n_alphas", &LassoOptions::n_alphas, between(1, 10'000), "Penalties on the Lasso path.");
    option("eps", &LassoOptions::eps, fraction(),
           "The path's last penalty as a share of its first. If none, 0.001, or 0.01 with more columns than rows.");
    option("standardize", &LassoOptions::standardize, anything(),
           "Penalise the weights of standardised columns, so that units do not matter.");
  }
};

// The minimisers of mean loss + alpha * sum |weight| for falling alphas, each with a free intercept. The loss is half
// the squared error, or the log loss.
struct LassoPath {
  std::vector<double> alphas;
  std::vector<std::string> names;  // of the table's columns
  std::vector<std::string> terms;  // a number's name, or "name=level" for each of a category's levels
  std::vector<std::size_t> term_columns;
  std::vector<double> term_spreads;  // a weight times this is the standardised weight
  std::size_t scores = 1;            // more for three classes or more
  Matrix weights;                    // a row for each alpha; entry k * terms + t, in the table's units
  Matrix intercepts;                 // a row for each alpha, a column for each score
  std::vector<double> losses;        // on the training rows

  std::vector<std::size_t> entry_order;  // the columns that ever enter, the earliest first
  std::vector<double> entry_alphas;      // for each column: the largest alpha at which it has a weight, or 0
  std::vector<double> survival;          // for each column: the share of the alphas at which it has one

  // The columns that have a weight at one step, in order of entry.
  std::vector<std::size_t> columns_at(std::size_t step) const;
};

// Without `alphas`, they fall geometrically from the least that keeps every weight at zero.
LassoPath lasso_path(const Dataset& data, const LassoOptions& options, Context& context,
                     std::vector<double> alphas = {});

}  // namespace winze
