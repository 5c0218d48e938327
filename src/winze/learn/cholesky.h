#pragma once

#include <span>
#include <vector>

namespace winze {

// The factor R, with R'R = A, of a positive semidefinite matrix that gains and loses rows and columns. A little is
// added to the diagonal, so a singular A gives a long step along its null space rather than a failure.
class GrowingCholesky {
 public:
  std::size_t size() const { return rows_.size(); }
  void clear() { rows_.clear(); }

  // `column` holds the new last column of A, its diagonal entry last.
  void append(std::vector<double> column);
  void remove(std::size_t position);

  // x with A x = `right`.
  std::vector<double> solve(std::vector<double> right) const;

 private:
  void solve_transposed(std::span<double> values) const;

  std::vector<std::vector<double>> rows_;  // each from its diagonal entry on
};

}  // namespace winze
