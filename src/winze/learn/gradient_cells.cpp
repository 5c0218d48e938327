#include "winze/learn/gradient_cells.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "winze/base/random.h"
#include "winze/learn/fixed_point.h"

namespace winze {
namespace {

constexpr std::size_t block_rows = 512;
constexpr std::size_t task_rows = 16 * block_rows;
constexpr std::size_t dither_starts = 2'048;
constexpr double most_exact_rows = 1 << 18;

// More rows leave fewer bits to count them, but always enough to tell a leaf's least size.
CellLayout layout_for(double rows, int least_rows) {
  const int by_rows = rows < (1 << 16) ? 14 : rows <= most_exact_rows ? 12 : 10;
  const int by_leaf = static_cast<int>(std::bit_width(static_cast<unsigned>(least_rows))) + 5;
  return {std::clamp(by_leaf / 2 * 2, by_rows, std::max(by_rows, 14))};
}

// Keeps a sum within `bits`, with room for each row to round up.
double scale_for(double sum, int bits, double rows) {
  const double limit = std::ldexp(1.0, bits);
  return power_of_two_scale(sum, limit - std::min(rows, limit / 4));
}

std::int32_t units(double value) { return static_cast<std::int32_t>(std::min(std::ceil(value), 2e9)); }

}  // namespace

GradientCells::GradientCells(std::span<const double> y, std::span<const double> weights, std::span<const double> copies,
                             Loss loss, std::size_t scores, const BoostingOptions& options)
    : y_(y),
      copies_(copies),
      weights_(weights.begin(), weights.end()),
      slope_(slope_of(loss)),
      total_rows_(copies.empty() ? static_cast<double>(y.size()) : std::accumulate(copies.begin(), copies.end(), 0.0)),
      dithers_(total_rows_ > most_exact_rows),
      least_hessian_(options.min_child_weight),
      l2_(options.l2_regularization),
      packings_(scores, {layout_for(total_rows_, options.min_samples_leaf), 1, 1, dithers_ ? 0.0 : 1.0}),
      cells_(y.size()),
      sums_((y.size() + task_rows - 1) / task_rows) {
  if (!weights.empty()) {
    least_hessian_ *= std::accumulate(weights.begin(), weights.end(), 0.0) / total_rows_;
    heaviest_copy_ = 0;
    for (std::size_t row = 0; row < y.size(); ++row) {
      const double of_copy = copies.empty() ? weights[row] : weights[row] / copies[row];
      heaviest_copy_ = std::max(heaviest_copy_, of_copy);
      if (!dithers_) weights_[row] = of_copy;
    }
  }
  if (!copies.empty()) most_copies_ = static_cast<std::size_t>(*std::max_element(copies.begin(), copies.end()));
  if (dithers_) {
    Random random{options.seed, "dither"};
    dither_.resize(dither_starts + block_rows);
    for (std::size_t i = 0; i < dither_.size(); ++i) dither_[i] = (i + 0.5) / static_cast<double>(dither_.size()) - 0.5;
    random.shuffle(dither_);
  }
}

Magnitudes GradientCells::fill_block(const double* inputs, std::size_t begin, std::size_t end) {
  std::array<double, block_rows> gradients;
  std::array<double, block_rows> hessians;
  const std::size_t count = end - begin;
  const double* predictions = inputs + begin;
  if (slope_ == Slope::probability && packings_.size() == 1) {
    to_probabilities({predictions, count, 1, count}, gradients.data());
    predictions = gradients.data();
  }
  derivatives(slope_, predictions, &y_[begin], class_of_score(score_, packings_.size()),
              weights_.empty() ? nullptr : &weights_[begin], count, gradients.data(), hessians.data());
  const double* dither = dithers_ ? &dither_[scramble(fills_ << 32 | begin) % dither_starts] : nullptr;
  const double* copies = copies_.empty() || dithers_ ? nullptr : &copies_[begin];
  const Magnitudes sums =
      pack_cells(packing(), gradients.data(), hessians.data(), dither, copies, count, &cells_[begin]);
  for (std::size_t row = begin; row < std::min(end, copies_.size()); ++row) {
    const auto more = static_cast<Cell>(static_cast<std::int64_t>(copies_[row]) - 1);
    cells_[row] += more * (dithers_ ? packing().layout.one_row() : cells_[row]);
  }
  return sums;
}

// Whether the scales had to change. No set of rows sums to more than all the gradients of one sign.
bool GradientCells::rescale(const Magnitudes& sums) {
  Packing& packing = packings_[score_];
  const int bits = packing.layout.value_bits();
  const double gradient_scale =
      scale_for((sums.absolute_gradient + std::abs(sums.gradient)) / 2, bits - 1, total_rows_);
  const double hessian_scale = scale_for(sums.hessian, bits, 2 * total_rows_);
  const bool changed = gradient_scale != packing.gradient_scale || hessian_scale != packing.hessian_scale;
  packing.gradient_scale = gradient_scale;
  packing.hessian_scale = hessian_scale;
  return changed;
}

void GradientCells::fill(const double* inputs, std::size_t score, Context& context) {
  const auto add = [](Magnitudes a, const Magnitudes& b) {
    return Magnitudes{a.gradient + b.gradient, a.absolute_gradient + b.absolute_gradient, a.hessian + b.hessian};
  };
  score_ = score;
  ++fills_;
  do {
    context.for_blocks(y_.size(), task_rows, [&](std::size_t begin, std::size_t end) {
      Magnitudes sums;
      for (std::size_t first = begin; first < end; first += block_rows) {
        sums = add(sums, fill_block(inputs, first, std::min(first + block_rows, end)));
      }
      sums_[begin / task_rows] = sums;
    });
  } while (rescale(std::accumulate(sums_.begin(), sums_.end(), Magnitudes{}, add)));
}

double GradientCells::scatter(std::span<const Row> rows) const {
  const CellLayout layout = packing().layout;
  std::int64_t sum = 0;
  for (const Row row : rows) {
    const std::int64_t gradient = layout.gradient(cells_[row]);
    sum += copies_.empty() ? gradient * gradient : gradient * gradient / static_cast<std::int64_t>(copies_[row]);
  }
  return static_cast<double>(sum);
}

CutRules GradientCells::rules(int least_rows) const {
  const Packing& now = packing();
  const double heaviest = (slope_ == Slope::probability ? 0.25 : 1) * heaviest_copy_ * now.hessian_scale + 1;
  return {now.layout,
          least_rows,
          units(heaviest * (least_rows - 1) + 1),
          std::max(1, units(least_hessian_ * now.hessian_scale)),
          static_cast<float>(std::min(l2_ * now.hessian_scale, 1e15)),
          may_overflow(rows())};
}

}  // namespace winze
