#include "winze/learn/design.h"

#include <algorithm>
#include <numeric>

#include "winze/kernels/combinations.h"
#include "winze/kernels/dense.h"
#include "winze/learn/moments.h"
#include "winze/learn/read_scaled.h"

namespace winze {
namespace {

// Items that together hold enough values to be worth a thread.
std::size_t worthwhile_block(std::size_t values_per_item) { return 1 + 100'000 / (values_per_item + 1); }

Column times(const Column& column, double factor) {
  std::vector<double> values(column.size());
  column.read(0, values);
  rescale(0, factor, values);
  return column.with_values(std::move(values));
}

// Adds the dense predictors' part of the scores, leaving out those that have no weight in any.
template <class T>
void add_dense_scores(const AlignedVectors<T>& dense, std::span<const double> coefficients, Matrix& scores,
                      Context& context) {
  const std::size_t size = coefficients.size() / scores.rows;
  std::vector<const T*> used;
  std::vector<double> factors;
  for (std::size_t id = 1; id < dense.size(); ++id) {
    bool matters = false;
    for (std::size_t k = 0; k < scores.rows; ++k) matters |= coefficients[k * size + id] != 0;
    for (std::size_t k = 0; k < scores.rows && matters; ++k) factors.push_back(coefficients[k * size + id]);
    if (matters) used.push_back(dense[id]);
  }
  // Work items are runs of rows; where those are few, of columns too, so that each thread reads whole columns.
  const std::size_t run = scores.rows > 1 ? 1024 : 4096;
  const std::size_t runs = (scores.columns + run - 1) / run;
  const std::size_t work = used.size() * scores.values.size();
  const std::size_t groups = std::clamp<std::size_t>(std::min(work / 250'000, used.size() / 64) / runs, 1, 16);
  std::vector<Matrix> later_groups(groups - 1, Matrix(groups > 1 ? scores.rows : 0, scores.columns));
  context.for_blocks(runs * groups, worthwhile_block(work / (runs * groups)), [&](std::size_t begin, std::size_t end) {
    for (std::size_t turn = begin; turn < end; ++turn) {
      const std::size_t item = runs * groups - 1 - turn;  // backwards, since `dots` leaves the end in the cache
      const std::size_t group = item / runs;
      const std::size_t first = used.size() * group / groups;
      const Combinations<T, double> job{
          .columns = std::span(used).subspan(first, used.size() * (group + 1) / groups - first),
          .factors = factors.data() + first * scores.rows,
          .per_output = 1,
          .per_column = scores.rows,
          .out = (group == 0 ? scores : later_groups[group - 1]).values.data(),
          .stride = scores.columns,
          .outputs = scores.rows};
      add_combinations(job, item % runs * run, std::min(scores.columns, (item % runs + 1) * run));
    }
  });
  for (const Matrix& part : later_groups) axpy(1.0, part.values, scores.values);
}

}  // namespace

std::size_t Design::size_for(const Table& table) {
  std::size_t size = 1;
  for (const Column& column : table.columns()) size += column.is_category() ? column.spec().levels.size() : 1;
  return size;
}

Design::Design(const Table& table, std::span<const double> weights, bool standardize, Context& context,
               Precision precision)
    : rows_(table.rows()), shares_(table.rows(), 1.0), weighted_(!weights.empty()), predictors_(1) {
  std::copy(weights.begin(), weights.end(), shares_.begin());
  total_weight_ = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  require(total_weight_ > 0, "all weights are zero");
  rescale(0, 1 / total_weight_, shares_);

  std::vector<Column> numbers;
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (table[column].is_category()) continue;
    predictors_.push_back({column});
    numbers.push_back(table[column]);
  }
  dense_size_ = predictors_.size();
  if (precision == Precision::single) {
    singles_ = {dense_size_, rows()};
    std::fill_n(singles_[0], rows(), 1.0F);
  } else {
    doubles_ = {dense_size_, rows()};
    std::fill_n(doubles_[0], rows(), 1.0);
  }
  constexpr std::size_t group = 128;  // where columns are short, these stay in the cache between their two readings
  context.for_blocks(numbers.size(), group, [&](std::size_t begin, std::size_t end) {
    add_numbers(std::span(numbers).subspan(begin, end - begin), begin + 1, standardize, context);
  });
  for (std::size_t column = 0; column < table.width(); ++column) {
    context.check();
    if (table[column].is_category()) add_category(table[column], column);
  }
}

void Design::add_numbers(std::span<Column> numbers, std::size_t first_id, bool standardize, Context& context) {
  const std::span<const double> weights = weighted_ ? shares() : std::span<const double>{};
  std::vector<Moments> moments = moments_alone(numbers, weights, context);
  std::vector<Scaling> scalings(numbers.size());
  for (std::size_t j = 0; j < numbers.size(); ++j) {
    double unit = 1;
    if (!std::isfinite(moments[j].squares + moments[j].mean * moments[j].mean)) {
      unit = 0x1p600;  // exact, and enough for the square of any double
      numbers[j] = times(numbers[j], 1 / unit);
      moments[j] = moments_alone(numbers.subspan(j, 1), weights, context)[0];
    }
    const double variance = moments[j].squares / (weighted_ ? 1 : total_weight_);
    const double spread = standardize && variance > 0 ? std::sqrt(variance) : 1;
    scalings[j] = {moments[j].mean, 1 / spread};
    predictors_[first_id + j].mean = moments[j].mean * unit;
    predictors_[first_id + j].spread = spread * unit;
  }
  context.for_blocks(rows(), 4096, [&](std::size_t begin, std::size_t end) {
    const auto fill = [&](auto& dense) {
      read_scaled(numbers, scalings.data(), begin, end, dense[first_id] + begin, dense.stride());
    };
    is_single() ? fill(singles_) : fill(doubles_);
  });
}

void Design::add_category(const Column& column, std::size_t index) {
  const std::size_t levels = column.spec().levels.size();
  Category category{size(), levels, std::vector<std::uint32_t>(rows(), levels)};
  for (std::size_t level = 0; level < levels; ++level) predictors_.push_back({index, static_cast<int>(level)});
  level_rows_.resize(size() - dense_size_);
  for (Row row = 0; row < rows(); ++row) {
    if (std::isnan(column[row])) continue;
    category.codes[row] = static_cast<std::uint32_t>(column[row]);
    level_rows_[category.first_id - dense_size_ + category.codes[row]].push_back(row);
  }
  categories_.push_back(std::move(category));
}

double Design::dot(std::size_t id, std::span<const double> values) const {
  if (id < dense_size_) return winze::dot(dense(id), values);
  double sum = 0;
  for (const Row row : rows_of(id)) sum += values[row];
  return sum;
}

void Design::multiply(std::span<const double> coefficients, Matrix& scores, Context& context) const {
  context.for_blocks(rows(), worthwhile_block(scores.rows * (1 + categories_.size())),
                     [&](std::size_t begin, std::size_t end) {
                       for (std::size_t k = 0; k < scores.rows; ++k) {
                         std::fill_n(&scores(k, begin), end - begin, coefficients[k * size()]);
                         for (const Category& category : categories_) {
                           const double* of_level = coefficients.data() + k * size() + category.first_id;
                           for (std::size_t row = begin; row < end; ++row) {
                             if (category.codes[row] < category.levels) scores(k, row) += of_level[category.codes[row]];
                           }
                         }
                       }
                     });
  if (is_single()) return add_dense_scores(singles_, coefficients, scores, context);
  add_dense_scores(doubles_, coefficients, scores, context);
}

Matrix Design::dots(const Matrix& values, Context& context) const {
  std::vector<const double*> left;
  for (std::size_t k = 0; k < values.rows; ++k) left.push_back(values.row(k).data());
  Matrix dense = is_single() ? cross_product(left, singles_.starts(), rows(), context)
                             : cross_product(left, doubles_.starts(), rows(), context);
  if (categories_.empty()) return dense;
  Matrix result(values.rows, size());
  for (std::size_t k = 0; k < values.rows; ++k) std::copy_n(dense.row(k).begin(), dense_size_, result.row(k).begin());
  context.for_blocks(values.rows * categories_.size(), worthwhile_block(rows()),
                     [&](std::size_t begin, std::size_t end) {
                       for (std::size_t item = begin; item < end; ++item) {
                         const Category& category = categories_[item % categories_.size()];
                         const std::size_t k = item / categories_.size();
                         for (std::size_t id = category.first_id; id < category.first_id + category.levels; ++id) {
                           result(k, id) = dot(id, values.row(k));
                         }
                       }
                     });
  return result;
}

std::vector<double> Design::cross_levels(std::size_t id, std::span<const double> weights) const {
  std::vector<double> sums(size() - dense_size_);
  for (const Category& category : categories_) {
    double* of_level = sums.data() + (category.first_id - dense_size_);
    for (const Row row : rows_of(id)) {
      if (category.codes[row] < category.levels) of_level[category.codes[row]] += weights.empty() ? 1 : weights[row];
    }
  }
  return sums;
}

Matrix Design::cross(std::span<const std::uint32_t> left, std::span<const std::uint32_t> right,
                     std::span<const double> weights, Context& context) const {
  const auto dense_part = [&](std::span<const std::uint32_t> ids) {
    std::vector<const double*> columns;
    for (std::size_t i = 0; i < ids.size() && ids[i] < dense_size_; ++i) columns.push_back(dense(ids[i]).data());
    return columns;
  };
  const std::vector<const double*> dense_left = dense_part(left);
  const std::vector<const double*> dense_right = dense_part(right);
  const bool same = std::equal(left.begin(), left.end(), right.begin(), right.end());
  Matrix block = same ? gram(dense_left, rows(), context, weights)
                      : cross_product(dense_left, dense_right, rows(), context, weights);
  if (block.rows == left.size() && block.columns == right.size()) return block;

  Matrix result(left.size(), right.size());
  const auto weighted = [&](std::size_t id) {
    std::vector<double> values(dense(id).begin(), dense(id).end());
    if (!weights.empty()) winze::multiply(values, weights, values);
    return values;
  };
  context.for_each(left.size(), [&](std::size_t i) {
    if (block.columns == right.size() && i >= block.rows) return;
    const std::vector<double> values = i < block.rows ? weighted(left[i]) : cross_levels(left[i], weights);
    if (i < block.rows) std::copy(block.row(i).begin(), block.row(i).end(), result.row(i).begin());
    for (std::size_t j = block.columns; j < right.size(); ++j) {
      result(i, j) = i < block.rows ? dot(right[j], values) : values[right[j] - dense_size_];
    }
  });
  context.for_each(block.rows < left.size() ? block.columns : 0, [&](std::size_t j) {
    const std::vector<double> values = same ? std::vector<double>{} : weighted(right[j]);
    for (std::size_t i = block.rows; i < left.size(); ++i) result(i, j) = same ? result(j, i) : dot(left[i], values);
  });
  return result;
}

}  // namespace winze
