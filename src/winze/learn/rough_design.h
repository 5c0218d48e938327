#pragma once

#include "winze/learn/design.h"

namespace winze {

// A design's dense predictors rounded to bytes. On a wide table the Lasso spends its time confirming that most slopes
// are small; this proves it from an eighth of the memory.
class RoughDesign {
 public:
  RoughDesign(const Design& design, Context& context);

  // Each predictor's dot product with `values`: exact unless it is certainly smaller in size than `exact_from`.
  void dots(std::span<const double> values, double exact_from, std::span<double> out, Context& context) const;

 private:
  struct Rounding {
    double step = 0;
    double norm = 0;   // at least that of the rounded values
    double error = 0;  // the norm of what was lost
  };
  template <class Integer>
  static Rounding round_to(std::span<const double> values, double most, Integer* out);

  const Design& design_;
  std::size_t stride_;
  std::vector<std::int8_t> bytes_;
  std::vector<Rounding> roundings_;
};

}  // namespace winze
