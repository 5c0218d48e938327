#pragma once

#include <span>

#include "winze/base/context.h"
#include "winze/learn/aligned_vectors.h"

namespace winze {

// Symmetric matrices in single precision, for steps that need not be exact. Only the entries from the diagonal on mean
// anything, but all must be set.
using RoughSymmetric = AlignedVectors<float>;

// X'WX, where the vectors are the columns of X.
RoughSymmetric inner_products(const AlignedVectors<float>& vectors, std::span<const float> weights, Context& context);

// XX', leaving out the vectors before `first`.
RoughSymmetric outer_products(const AlignedVectors<float>& vectors, std::size_t first, std::size_t length,
                              Context& context);

class RoughCholesky {
 public:
  RoughCholesky() = default;
  RoughCholesky(RoughSymmetric matrix, Context& context);

  // False if the matrix, as rounded, is not positive definite.
  bool exists() const { return exists_; }

  // Replaces b with the x of A x = b.
  void solve(std::span<double> values) const;

 private:
  RoughSymmetric rows_;  // of R, with R'R = A
  bool exists_ = false;
};

}  // namespace winze
