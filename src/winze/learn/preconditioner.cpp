#include "winze/learn/preconditioner.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "winze/kernels/dense.h"

namespace winze {
namespace {

// The least ridge, as a share of the trace, that outweighs rounding to floats.
constexpr double rounding = 1e-7;
constexpr double most_entries = 2.5e8;  // of all blocks together: a gigabyte

// XX', without the intercept.
RoughSymmetric products_of_rows(const Design& design, Context& context) {
  RoughSymmetric products = outer_products(design.singles(), 1, design.rows(), context);
  for (std::size_t id = design.dense_size(); id < design.size(); ++id) {
    context.check();
    const Rows& rows = design.rows_of(id);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = i; j < rows.size(); ++j) ++products[rows[i]][rows[j]];
    }
  }
  return products;
}

}  // namespace

Preconditioner::Preconditioner(const Design& design, const RowFit& fit, double l2, Context& context)
    : design_(design), fit_(fit), l2_(l2), context_(context), diagonal_(fit.pulls().rows, design.size()) {
  for (std::size_t k = 0; k < diagonal_.rows; ++k) set_diagonal(k, fit.bends(k, k));
}

void Preconditioner::set_diagonal(std::size_t score, std::span<const double> bends) {
  const double total = std::accumulate(bends.begin(), bends.end(), 0.0);
  // Where numbers outnumber the rows, the directions that matter share all their curvature.
  const double crowding =
      std::max(1.0, static_cast<double>(design_.dense_size()) / static_cast<double>(design_.rows()));
  diagonal_(score, 0) = 1 / total;
  for (std::size_t id = 1; id < design_.size(); ++id) {
    const double curvature = l2_ + (id < design_.dense_size() ? crowding * total : design_.dot(id, bends));
    diagonal_(score, id) = curvature > 0 ? 1 / curvature : 0;
  }
}

double Preconditioner::cost_in_steps(std::size_t blocks) const {
  const auto scores = static_cast<double>(diagonal_.rows);
  const auto values = static_cast<double>(design_.rows() * design_.dense_size());
  const auto side = static_cast<double>(std::min(design_.rows(), design_.dense_size()));
  const double entries = static_cast<double>(blocks) * side * side;
  if (entries > most_entries) return std::numeric_limits<double>::infinity();
  // Work is counted in multiply-adds of floats.
  const double of_step = values * (16 + 4 * scores) + 400 * scores * static_cast<double>(design_.rows());
  const double products = by_rows() ? (renewals_ == 0 ? 1 : 0) : static_cast<double>(blocks);
  return (products * values * side / 2 + entries * (side / 4 + 50)) / of_step;
}

bool Preconditioner::renew_if_worthwhile(int steps, double steps_to_go) {
  const bool ridge_dominates = l2_ > static_cast<double>(design_.size());
  if (ridge_dominates || (fit_.is_quadratic() && renewals_ > 0)) return false;
  const std::size_t blocks = steps == 0 ? 1 : diagonal_.rows;  // at the start, all scores bend alike
  const double cost = cost_in_steps(blocks);
  // The dearer a renewal, and the more there have been, the longer the pace is watched first.
  if (steps > 0 && steps < std::max(3.0 + renewals_, cost / (renewals_ == 0 ? 12 : 2))) return false;
  // Blocks leave out what ties the classes together, and steps by way of the rows read the design twice as often.
  const double steps_after = (blocks > 1 ? cost : 0) + (by_rows() && renewals_ == 0 ? 16 : 4);
  if (steps_to_go <= cost + steps_after) return false;
  renew(blocks);
  return true;
}

void Preconditioner::renew(std::size_t blocks) {
  if (by_rows() && renewals_ == 0) row_products_ = products_of_rows(design_, context_);
  ++renewals_;
  blocks_.clear();
  blocks_.resize(blocks);
  context_.for_each(blocks_.size(), [&](std::size_t k) {
    const std::vector<double> bends = fit_.bends(k, k);
    set_diagonal(k, bends);
    blocks_[k] = by_rows() ? block_by_rows(bends) : block_by_columns(bends);
  });
  if (!std::all_of(blocks_.begin(), blocks_.end(), [](const Block& own) { return own.factor.exists(); }))
    blocks_.clear();
}

Preconditioner::Block Preconditioner::block_by_columns(std::span<const double> bends) const {
  RoughSymmetric matrix = inner_products(design_.singles(), std::vector<float>(bends.begin(), bends.end()), context_);
  double trace = 0;
  for (std::size_t i = 0; i < matrix.size(); ++i) trace += matrix[i][i];
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    matrix[i][i] += static_cast<float>(std::max(i == 0 ? 0 : l2_, rounding * (trace + 16 * matrix[i][i])));
  }
  return {{std::move(matrix), context_}};
}

// With S the roots of the bends, the inverse of X'SSX + r is (1 - X'S (SXX'S + r)^-1 SX) / r.
Preconditioner::Block Preconditioner::block_by_rows(std::span<const double> bends) const {
  const std::size_t rows = design_.rows();
  Block block{.roots = std::vector<double>(rows)};
  double trace = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    block.roots[i] = std::sqrt(bends[i]);
    trace += bends[i] * row_products_[i][i];
  }
  block.ridge = std::max(l2_, 4 * rounding * trace);
  RoughSymmetric matrix(rows, rows);
  for (std::size_t i = 0; i < rows; ++i) {
    std::fill_n(matrix[i], i, 0.0F);
    for (std::size_t j = i; j < rows; ++j) {
      matrix[i][j] = static_cast<float>(row_products_[i][j] * block.roots[i] * block.roots[j]);
    }
    matrix[i][i] += static_cast<float>(block.ridge);
  }
  block.factor = {std::move(matrix), context_};
  block.solved_roots = block.roots;
  if (block.factor.exists()) block.factor.solve(block.solved_roots);
  return block;
}

void Preconditioner::solve_by_rows(std::span<const double> slopes, Matrix& step) const {
  std::vector<double> of_weights(slopes.begin(), slopes.end());
  for (std::size_t k = 0; k < step.rows; ++k) of_weights[k * step.columns] = 0;
  Matrix by_row(step.rows, design_.rows());
  design_.multiply(of_weights, by_row, context_);
  context_.for_each(step.rows, [&](std::size_t k) {
    const Block& block = block_of(k);
    const std::span<double> own = by_row.row(k);
    multiply(own, block.roots, own);
    block.factor.solve(own);
    // The intercept bears no ridge, so it is eliminated first.
    const double shrunk = (slopes[k * step.columns] - dot(block.roots, own)) / dot(block.roots, block.solved_roots);
    step(k, 0) = shrunk / block.ridge;
    axpy(shrunk, block.solved_roots, own);
    multiply(own, block.roots, own);
  });
  const Matrix explained = design_.dots(by_row, context_);
  for (std::size_t k = 0; k < step.rows; ++k) {
    for (std::size_t id = 1; id < step.columns; ++id) {
      step(k, id) = (slopes[k * step.columns + id] - explained(k, id)) / block_of(k).ridge;
    }
  }
}

// By way of the rows, `step` loses too many digits to tell which rows end inside the margin. So the end is found
// directly, as the ridge regression of the sides of those that are inside it now.
std::vector<double> Preconditioner::hinge_step(std::span<const double> point, std::span<const double> slopes) const {
  if (!by_rows() || blocks_.empty()) return step(slopes);
  const Block& block = blocks_[0];
  Matrix by_row(1, design_.rows());
  for (std::size_t i = 0; i < design_.rows(); ++i) by_row(0, i) = std::copysign(block.roots[i], fit_.pulls()(0, i));
  block.factor.solve(by_row.values);
  const double intercept = dot(block.roots, by_row.values) / dot(block.roots, block.solved_roots);
  axpy(-intercept, block.solved_roots, by_row.values);
  multiply(by_row.values, block.roots, by_row.values);
  std::vector<double> end = design_.dots(by_row, context_).values;
  end[0] = intercept;
  axpy(-1.0, point, end);
  return end;
}

std::vector<double> Preconditioner::step(std::span<const double> slopes) const {
  Matrix step(diagonal_.rows, diagonal_.columns);
  multiply(slopes, diagonal_.values, step.values);
  if (by_rows() && !blocks_.empty()) solve_by_rows(slopes, step);
  context_.for_each(by_rows() || blocks_.empty() ? 0 : step.rows, [&](std::size_t k) {
    std::copy_n(&slopes[k * step.columns], design_.dense_size(), step.row(k).begin());
    block_of(k).factor.solve(step.row(k).first(design_.dense_size()));
  });
  if (step.rows > 1) {
    // A shift common to all classes changes no probability, and only adds to the ridge.
    std::vector<double> sums(step.columns);
    for (std::size_t k = 0; k < step.rows; ++k) axpy(1.0, step.row(k), sums);
    for (std::size_t k = 0; k < step.rows; ++k) axpy(-1 / static_cast<double>(step.rows), sums, step.row(k));
  }
  return std::move(step.values);
}

}  // namespace winze
