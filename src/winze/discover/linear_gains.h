#pragma once

#include "winze/base/context.h"
#include "winze/data/dataset.h"
#include "winze/discover/deflation.h"

namespace winze {

// What a linear model, as it stands, would gain from each of some new columns, and from each after others.
class LinearGains {
 public:
  // Works on the first `rows` rows. `design` holds the model's columns, and `scores` are its raw scores.
  LinearGains(const Dataset& data, const std::vector<std::vector<float>>& design, const Matrix& scores,
              std::size_t rows, Context& context);

  std::size_t rows() const { return rows_; }
  // Standardised columns, at least `rows` long, which must outlive their use here.
  void set_pool(std::vector<const float*> pool);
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
  Matrix among_design_;  // weighted products
  std::vector<const float*> pool_;
  Deflation left_;  // of the design's columns, and then the pool's
};

}  // namespace winze
