#pragma once

#include "winze/discover/search.h"

namespace winze {

// `table` with each number standardised and held to its usual range on the `train` rows. A careful user does as much
// before fitting a linear model, so features earn no credit for it.
Table without_outliers(const Table& table, const Rows& train);

// The raw scores, on every row, of ridge or logistic regression fitted to the `train` rows.
Matrix linear_scores(const Dataset& data, const Rows& train, Context& context);

// What a linear model, as it stands, would gain from each of some new columns, and from each after others.
class LinearGains {
 public:
  // Works on the first `rows` rows. `design` holds the model's columns, and `scores` are its raw scores.
  LinearGains(const Dataset& data, const std::vector<std::vector<float>>& design, const Matrix& scores,
              std::size_t rows, Context& context);

  std::size_t rows() const { return rows_; }
  // Standardised columns, at least `rows` long.
  void set_pool(std::vector<std::vector<float>> pool);
  // On the scale of a chi-square statistic.
  double gain(std::size_t member) const;
  // Later gains are of what is left beside this member.
  void take(std::size_t member);

 private:
  Context& context_;
  std::size_t rows_;
  std::vector<float> weights_;
  std::vector<float> ones_;
  std::vector<const float*> design_;
  std::vector<std::vector<float>> residuals_;
  double dispersion_ = 0;
  Matrix whitening_;  // rows that turn products with the design into orthonormal coordinates
  Matrix residual_coordinates_;

  std::vector<std::vector<float>> pool_;
  std::vector<std::vector<double>> coordinates_;  // of each member, along the design and the members taken
  std::vector<double> lengths_;                   // squared, of what is left of each member
  std::vector<double> full_lengths_;
  Matrix with_residuals_;
};

// A column as a linear model sees it: one standardised number, or an indicator for each common level.
void add_to_design(const Column& column, const Summary& summary, std::vector<std::vector<float>>& design);

}  // namespace winze
