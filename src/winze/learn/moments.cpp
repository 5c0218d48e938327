#include "winze/learn/moments.h"

#include <algorithm>

#include "winze/data/read_columns.h"
#include "winze/kernels/moments.h"

namespace winze {
namespace {

constexpr std::size_t tile = 64;  // rows

bool lies_in_rows(std::span<const Column> columns) {
  const ColumnView& first = columns[0].view();
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const ColumnView& view = columns[j].view();
    const auto offset = reinterpret_cast<std::uintptr_t>(view.first) - reinterpret_cast<std::uintptr_t>(first.first);
    if (view.is_float != first.is_float || view.stride != first.stride || offset != j * value_size(view)) return false;
  }
  return true;
}

// Of columns with one type and stride, into rows. If there are fewer than four, the last is repeated.
template <class T>
void copy_four(std::span<const Column> columns, std::size_t begin, std::size_t end, double* to, std::size_t to_stride) {
  const auto from = [&](std::size_t k) {
    const ColumnView& view = columns[std::min(k, columns.size() - 1)].view();
    for (std::size_t row = end; row < std::min(view.size, end + tile); row += 64 / sizeof(T))
      __builtin_prefetch(address(view, row));
    return static_cast<const T*>(address(view, begin));
  };
  const T *a = from(0), *b = from(1), *c = from(2), *d = from(3);
  const std::ptrdiff_t stride = columns[0].view().stride;
  for (std::ptrdiff_t i = 0; begin < end; ++begin, i += stride, to += to_stride) {
    const double first = a[i], second = b[i], third = c[i], fourth = d[i];
    to[0] = first;
    to[1] = second;
    to[2] = third;
    to[3] = fourth;
  }
}

// The moments of some columns, gathered a tile of rows at a time. With no classes, y is a number; with one, it is not
// read.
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
    if (!in_place_) copy_rows(begin, end);
    if (with_y_ && std::isnan(y_origin_)) y_origin_ = y[begin];
    const ColumnView& view = columns_[0].view();
    for (std::size_t row = begin; row < end; ++row) {
      const double weight = weights.empty() ? 1 : weights[row];
      if (weight == 0) continue;
      const void* values = in_place_ ? address(view, row) : &tile_[(row - begin) * tile_width()];
      const std::size_t k = rows_.size() == 1 ? 0 : static_cast<std::size_t>(y[row]);
      // Measuring from a value of the class keeps the digits of Unix times, and a constant's variance at exactly 0.
      if (!without_origin_[k].empty()) {
        std::erase_if(without_origin_[k], [&](Row j) { return !std::isnan(origins_[k][j] = columns_[j][row]); });
      }
      rows_[k].push_back({values, weight, with_y_ ? y[row] - y_origin_ : 0,
                          in_place_ && row + tile < view.size ? address(view, row + tile) : values});
    }
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (!rows_[k].empty()) add_moments(rows_[k], in_place_ && view.is_float, origins_[k], with_y_, sums_[k].data());
      rows_[k].clear();
    }
  }

  Moments moments(std::size_t column, std::size_t k) const {
    const auto sum = [&](MomentSum which) { return sums_[k][which * columns_.size() + column]; };
    const double weight = sum(sum_1);
    if (weight == 0) return {};
    const double x = sum(sum_x) / weight;
    Moments result{weight, origins_[k][column] + x, std::max(sum(sum_xx) - x * sum(sum_x), 0.0)};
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
    tile_.resize((end - begin) * tile_width());
    for (std::size_t j = 0; j < columns_.size(); j += 4) {
      const std::span<const Column> some = columns_.subspan(j, std::min<std::size_t>(4, columns_.size() - j));
      const ColumnView& first = some[0].view();
      const bool alike = std::all_of(some.begin(), some.end(), [&](const Column& column) {
        return column.view().is_float == first.is_float && column.view().stride == first.stride;
      });
      if (alike) (first.is_float ? copy_four<float> : copy_four<double>)(some, begin, end, &tile_[j], tile_width());
      for (std::size_t k = 0; k < some.size() && !alike; ++k) {
        for (std::size_t row = begin; row < end; ++row) tile_[(row - begin) * tile_width() + j + k] = some[k][row];
      }
    }
  }

  std::size_t tile_width() const { return (columns_.size() + 3) / 4 * 4; }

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

std::vector<Moments> moments_of(std::span<const Column> columns, std::span<const double> y, std::size_t classes,
                                std::span<const double> weights, Context& context) {
  // Rows are best read in long pieces. A tile that is copied should fit the nearest cache, and not by a power of two.
  const std::size_t group = !columns.empty() && columns[0].view().stride == 1 ? 56 : 504;
  const std::size_t rows = columns.empty() ? 0 : columns[0].size();
  const std::size_t per_column = std::max<std::size_t>(classes, 1);
  const std::size_t groups = (columns.size() + group - 1) / group;
  const std::size_t runs = std::clamp<std::size_t>(rows / (4096 + 64 * classes), 1, 16);
  std::vector<std::vector<Moments>> parts(runs);
  for (auto& part : parts) part.resize(columns.size() * per_column);
  context.for_each(groups * runs, [&](std::size_t item) {
    const std::size_t first = item / runs * group;
    const std::size_t width = std::min(group, columns.size() - first);
    const std::size_t run = item % runs;
    const std::size_t end = rows * (run + 1) / runs;
    Tally tally(columns.subspan(first, width), classes);
    for (std::size_t row = rows * run / runs; row < end; row += tile) {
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

std::vector<Moments> moments_alone(std::span<const Column> columns, std::span<const double> weights, Context& context) {
  return moments_of(columns, {}, 1, weights, context);
}

std::vector<Moments> joint_moments(const Table& table, std::span<const double> y, std::span<const double> weights,
                                   Context& context) {
  return moments_of(table.columns(), y, 0, weights, context);
}

std::vector<Moments> class_moments(const Table& table, std::span<const double> y, std::size_t classes,
                                   std::span<const double> weights, Context& context) {
  return moments_of(table.columns(), y, classes, weights, context);
}

}  // namespace winze
