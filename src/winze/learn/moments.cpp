#include "winze/learn/moments.h"

#include <algorithm>

#include "winze/kernels/moments.h"

namespace winze {
namespace {

constexpr std::size_t tile = 64;  // rows

bool lies_in_rows(std::span<const Column> columns) {
  const ColumnView& first = columns[0].view();
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const ColumnView& view = columns[j].view();
    const auto offset = reinterpret_cast<std::uintptr_t>(view.first) - reinterpret_cast<std::uintptr_t>(first.first);
    if (view.is_float || view.stride != first.stride || offset != j * sizeof(double)) return false;
  }
  return true;
}

// The moments of some columns, gathered a tile of rows at a time. With no classes, y is a number.
class Tally {
 public:
  Tally(std::span<const Column> columns, std::size_t classes)
      : columns_(columns),
        with_y_(classes == 0),
        in_place_(lies_in_rows(columns)),
        rows_(std::max<std::size_t>(classes, 1)),
        origins_(rows_.size(), std::vector<double>(columns.size(), missing)),
        without_origin_(rows_.size(), all_rows(columns.size())),
        sums_(rows_.size(), std::vector<double>(columns.size() * (with_y_ ? 6 : 3))) {}

  void add(std::size_t begin, std::size_t end, std::span<const double> y, std::span<const double> weights) {
    const std::size_t width = columns_.size();
    if (!in_place_) copy_rows(begin, end);
    if (std::isnan(y_origin_)) y_origin_ = y[begin];
    const ColumnView& view = columns_[0].view();
    for (std::size_t row = begin; row < end; ++row) {
      const double* values =
          in_place_ ? static_cast<const double*>(view.first) + static_cast<std::ptrdiff_t>(row) * view.stride
                    : &tile_[(row - begin) * width];
      const std::size_t k = with_y_ ? 0 : static_cast<std::size_t>(y[row]);
      // Measuring from a value of the class keeps the digits of Unix times, and a constant's variance at exactly 0.
      if (!without_origin_[k].empty()) {
        std::erase_if(without_origin_[k], [&](Row j) { return !std::isnan(origins_[k][j] = defined(values[j])); });
      }
      rows_[k].push_back(
          {values, weights.empty() ? 1 : weights[row], y[row] - y_origin_,
           in_place_ && row + tile < view.size ? values + static_cast<std::ptrdiff_t>(tile) * view.stride : values});
    }
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (!rows_[k].empty()) add_moments(rows_[k], origins_[k], with_y_, sums_[k].data());
      rows_[k].clear();
    }
  }

  Moments moments(std::size_t column, std::size_t k) const {
    const auto sum = [&](MomentSum which) { return sums_[k][which * columns_.size() + column]; };
    const double weight = sum(sum_1);
    if (weight == 0) return {};
    const double x = sum(sum_x) / weight;
    Moments result{weight, origins_[k][column] + x, std::max(0.0, sum(sum_xx) - x * sum(sum_x))};
    if (with_y_) {
      const double y = sum(sum_y) / weight;
      const double y_squares = sum(sum_yy) - y * sum(sum_y);
      result.y_mean = y_origin_ + y;
      result.y_squares = y_squares > 1e-13 * sum(sum_yy) ? y_squares : 0;
      result.products = sum(sum_xy) - x * sum(sum_y);
    }
    return result;
  }

 private:
  void copy_rows(std::size_t begin, std::size_t end) {
    const std::size_t width = columns_.size();
    tile_.resize((end - begin) * width);
    const auto copy = [&](const auto* from, std::ptrdiff_t stride, double* to) {
      from += static_cast<std::ptrdiff_t>(begin) * stride;
      for (std::size_t i = 0; i < end - begin; ++i) to[i * width] = from[static_cast<std::ptrdiff_t>(i) * stride];
    };
    for (std::size_t j = 0; j < width; ++j) {
      const ColumnView& view = columns_[j].view();
      if (view.is_float) {
        copy(static_cast<const float*>(view.first), view.stride, &tile_[j]);
      } else {
        copy(static_cast<const double*>(view.first), view.stride, &tile_[j]);
      }
    }
  }

  std::span<const Column> columns_;
  bool with_y_;
  bool in_place_;
  double y_origin_ = missing;
  std::vector<double> tile_;
  std::vector<std::vector<MomentRow>> rows_;  // this and the rest have an entry for each class
  std::vector<std::vector<double>> origins_;
  std::vector<Rows> without_origin_;
  std::vector<std::vector<double>> sums_;
};

std::vector<Moments> moments_of(const Table& table, std::span<const double> y, std::size_t classes,
                                std::span<const double> weights, Context& context) {
  constexpr std::size_t group = 504;  // not a power of two, at which a tile's rows would share cache sets
  const std::size_t per_column = std::max<std::size_t>(classes, 1);
  const std::size_t groups = (table.width() + group - 1) / group;
  const std::size_t runs = std::clamp<std::size_t>(table.rows() / (4096 + 64 * classes), 1, 16);
  std::vector<std::vector<Moments>> parts(runs);
  for (auto& part : parts) part.resize(table.width() * per_column);
  context.for_each(groups * runs, [&](std::size_t item) {
    const std::size_t first = item / runs * group;
    const std::size_t width = std::min(group, table.width() - first);
    const std::size_t run = item % runs;
    const std::size_t end = table.rows() * (run + 1) / runs;
    Tally tally(std::span(table.columns()).subspan(first, width), classes);
    for (std::size_t row = table.rows() * run / runs; row < end; row += tile) {
      context.check();
      tally.add(row, std::min(end, row + tile), y, weights);
    }
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t k = 0; k < per_column; ++k) parts[run][(first + j) * per_column + k] = tally.moments(j, k);
    }
  });
  for (std::size_t run = 1; run < runs; ++run) {
    for (std::size_t i = 0; i < parts[0].size(); ++i) parts[0][i].merge(parts[run][i]);
  }
  return std::move(parts[0]);
}

}  // namespace

void Moments::merge(const Moments& other) {
  if (other.weight == 0) return;
  const double share = other.weight / (weight + other.weight);
  const double dx = other.mean - mean;
  const double dy = other.y_mean - y_mean;
  squares += other.squares + weight * share * dx * dx;
  y_squares += other.y_squares + weight * share * dy * dy;
  products += other.products + weight * share * dx * dy;
  mean += share * dx;
  y_mean += share * dy;
  weight += other.weight;
}

std::vector<Moments> joint_moments(const Table& table, std::span<const double> y, std::span<const double> weights,
                                   Context& context) {
  return moments_of(table, y, 0, weights, context);
}

std::vector<Moments> class_moments(const Table& table, std::span<const double> y, std::size_t classes,
                                   std::span<const double> weights, Context& context) {
  return moments_of(table, y, classes, weights, context);
}

}  // namespace winze
