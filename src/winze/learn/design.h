#pragma once

#include "winze/base/matrix.h"
#include "winze/data/table.h"
#include "winze/learn/aligned_vectors.h"

namespace winze {

using Ids = std::vector<std::uint32_t>;

// What a column of a design stands for.
struct Predictor {
  std::size_t column = 0;  // in the table
  int level = -1;          // of a category
  double mean = 0;         // the design holds (value - mean) / spread, and 0 for a missing value
  double spread = 1;
};

// How a design stores its numbers, once they are centred. Sums are doubles either way.
enum class Precision { full, single };

// A table as linear solvers see it. Predictor 0 is all ones; the numbers follow, centred and dense; then a 0/1
// predictor for each level of each category, which is never stored as such.
class Design {
 public:
  // `weights` may be empty. Without `standardize`, numbers are centred but keep their units.
  Design(const Table& table, std::span<const double> weights, bool standardize, Context& context,
         Precision precision = Precision::full);

  // Only describes the predictors, for a problem whose Gram matrix is known. It has no values to compute with.
  Design(std::vector<Predictor> predictors, std::size_t rows, double total_weight)
      : rows_(rows), total_weight_(total_weight), predictors_(std::move(predictors)) {}

  static std::size_t size_for(const Table& table);

  std::size_t rows() const { return rows_; }
  std::size_t size() const { return predictors_.size(); }
  std::size_t dense_size() const { return dense_size_; }
  const Predictor& operator[](std::size_t id) const { return predictors_[id]; }

  // The rows' weights, scaled to sum to 1.
  std::span<const double> shares() const { return shares_; }
  double total_weight() const { return total_weight_; }
  bool is_weighted() const { return weighted_; }

  // `coefficients` holds size() values for each row of `scores`, which gets a score for each row of the table.
  void multiply(std::span<const double> coefficients, Matrix& scores, Context& context) const;

  // Entry (k, id) is the dot product of row k of `values` with that predictor.
  Matrix dots(const Matrix& values, Context& context) const;

  // Those that have a level.
  const Rows& rows_of(std::size_t id) const { return level_rows_[id - dense_size_]; }

  // The dense predictors, if in single precision.
  bool is_single() const { return singles_.size() > 0; }
  const AlignedVectors<float>& singles() const { return singles_; }

  // These need full precision, except for a level.
  std::span<const double> dense(std::size_t id) const { return {doubles_[id], rows()}; }
  double dot(std::size_t id, std::span<const double> values) const;

  // Entry (i, j) sums left[i] * right[j] * weights over the rows. Ids ascend on each side; `weights` may be empty.
  Matrix cross(std::span<const std::uint32_t> left, std::span<const std::uint32_t> right,
               std::span<const double> weights, Context& context) const;

 private:
  struct Category {
    std::size_t first_id = 0;
    std::size_t levels = 0;
    std::vector<std::uint32_t> codes;  // `levels` where missing
  };

  void add_category(const Column& column, std::size_t index);
  void add_numbers(std::span<Column> numbers, std::size_t first_id, bool standardize, Context& context);
  // The cross product of one level with every predictor from dense_size() on.
  std::vector<double> cross_levels(std::size_t id, std::span<const double> weights) const;

  std::size_t rows_;
  std::vector<double> shares_;
  double total_weight_ = 0;
  bool weighted_ = false;
  std::vector<Predictor> predictors_;
  std::size_t dense_size_ = 0;
  AlignedVectors<double> doubles_;
  AlignedVectors<float> singles_;
  std::vector<Category> categories_;
  std::vector<Rows> level_rows_;
};

}  // namespace winze
