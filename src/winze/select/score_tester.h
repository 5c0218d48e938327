#pragma once

#include "winze/data/dataset.h"
#include "winze/select/contingency.h"

namespace winze {

// Values by row, each multiplied by the root of its row's weight, so that plain dot products are weighted ones.
using Direction = std::vector<double>;
using Directions = std::vector<Direction>;

struct Explained {
  double statistic = 0;  // chi-square
  double freedom = 0;
  double share = 0;  // of the target's variance explained, less what chance would give

  double p_value() const;
};

// Tests whether directions explain a target. Each variance is the larger of the classical and the sandwich estimate,
// so rare classes, rare values and uneven noise do not pass for signal. With enough groups, or copies of rows, those
// are the units of evidence.
class ScoreTester {
 public:
  explicit ScoreTester(const Dataset& data);

  std::size_t rows() const { return roots_.size(); }
  std::span<const double> roots() const { return roots_; }
  double total() const { return total_; }

  template <class Values>
  Direction direction(const Values& values) const {
    Direction result(rows());
    for (std::size_t row = 0; row < rows(); ++row) result[row] = roots_[row] * values[row];
    return result;
  }

  // The constant, of unit length.
  Directions constant() const;

  // Appends what is new in `direction` to an orthonormal basis. False if nothing is.
  static bool extend(Directions& basis, Direction direction);
  static void remove(std::span<const Direction> basis, Direction& direction);

  // Uncorrelated parts of a target, of unit length and mean 0.
  Directions components(const Directions& parts) const;

  // Whether orthonormal `probes` explain a target's components once the orthonormal `given` has.
  Explained test(std::span<const Direction> probes, std::span<const Direction> given, Directions target) const;

  // Whether the target's mean differs between cells.
  Explained test(const Cells& cells, const Directions& target) const;

 private:
  double sandwich(Direction& terms) const;

  std::vector<double> roots_;
  double total_ = 0;
  bool weights_are_counts_ = true;
  std::vector<std::uint32_t> units_;  // empty where each row is one
  Rows by_unit_;
};

}  // namespace winze
