#pragma once

#include "winze/base/matrix.h"
#include "winze/discover/search.h"
#include "winze/formula/rounding.h"

namespace winze {

enum class Scale { plain, logarithmic };

// A column, or the logarithm of its size.
struct Variable {
  std::size_t column;
  Scale scale;
  Formula formula;
  Summary summary;
  std::vector<double> values;  // on the first few thousand rows
  std::vector<float> standard;
};

// A search's numeric columns on one scale, or on both, and their correlations.
struct Correlations {
  Correlations(const Search& search, std::span<const std::size_t> columns, std::span<const Scale> scales);

  std::size_t rows;
  std::vector<Variable> variables;
  std::vector<float> weights;  // empty, or with a mean of 1
  Matrix matrix;

  std::vector<const float*> standard_columns() const;
  // Of each variable with a standardised target.
  std::vector<double> with(const std::vector<float>& target, Context& context) const;
};

Variable make_variable(const Dataset& data, const Column& values, std::size_t column, Scale scale, std::size_t rows);

struct Step {
  std::size_t variable;
  double unexplained;  // of the target's variance, with this and the earlier variables
};

// Least squares by greedy selection, from covariances alone. A variable that is `barred`, or that those chosen already
// determine, is passed over. It ends when a step would take less than `least_share` off what is left.
std::vector<Step> select_forward(const Matrix& covariances, std::vector<double> with_target, double target_variance,
                                 const std::vector<bool>& barred, std::size_t most_steps, double least_share);

// The least-squares coefficients of `chosen`, or nothing if they are collinear.
std::optional<std::vector<double>> regress(const Matrix& covariances, std::span<const double> with_target,
                                           std::span<const std::size_t> chosen);

}  // namespace winze
