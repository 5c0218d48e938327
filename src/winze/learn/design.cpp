#include "winze/learn/design.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "winze/data/read_columns.h"
#include "winze/kernels/dense.h"

namespace winze {
namespace {

// Touching fresh memory costs more than most fits do, unless it comes in huge pages.
double* allocate(std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  const std::size_t alignment = count * sizeof(double) >= 2 * huge_page ? huge_page : 64;
  const std::size_t bytes = (count * sizeof(double) / alignment + 1) * alignment;
  void* memory = std::aligned_alloc(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return static_cast<double*>(memory);
}

// Items that together hold enough values to be worth a thread.
std::size_t worthwhile_block(std::size_t values_per_item) { return 1 + 100'000 / (values_per_item + 1); }

}  // namespace

void Design::Free::operator()(double* memory) const { std::free(memory); }

Design::Design(const Table& table, std::span<const double> weights, bool standardize, Context& context)
    : rows_(table.rows()),
      shares_(table.rows(), 1.0),
      weighted_(!weights.empty()),
      predictors_(1),
      stride_((table.rows() + 7) / 8 * 8) {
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
  if (stride_ % 512 == 0) stride_ += 8;  // else every column falls on the same cache sets
  memory_.reset(allocate(stride_ * dense_size_));
  std::fill_n(memory_.get(), rows(), 1.0);

  constexpr std::size_t item_rows = 4096;
  constexpr std::size_t item_columns = 128;
  const std::size_t across = (numbers.size() + item_columns - 1) / item_columns;
  context.for_each(across * ((rows() + item_rows - 1) / item_rows), [&](std::size_t item) {
    const std::size_t first = item % across * item_columns;
    const std::size_t row = item / across * item_rows;
    read_columns(std::span(numbers).subspan(first, std::min(item_columns, numbers.size() - first)), row,
                 std::min(rows(), row + item_rows), memory_.get() + (first + 1) * stride_ + row, stride_);
  });
  context.for_blocks(dense_size_ - 1, worthwhile_block(rows()), [&](std::size_t begin, std::size_t end) {
    for (std::size_t id = begin + 1; id <= end; ++id) centre(id, standardize, numbers[id - 1].name());
  });
  for (std::size_t column = 0; column < table.width(); ++column) {
    context.check();
    if (table[column].is_category()) add_category(table[column], column);
  }
}

void Design::centre(std::size_t id, bool standardize, const std::string& name) {
  const std::span<double> values(memory_.get() + id * stride_, rows());
  std::size_t first = 0;
  while (first < rows() && (std::isnan(values[first]) || shares_[first] == 0)) ++first;
  // Measuring from one of its values keeps a constant column at exactly 0, and a column of huge ones from overflow.
  const double origin = first < rows() ? values[first] : 0;
  double unit = std::abs(origin) > 1e100 ? std::abs(origin) : 1;
  rescale(origin, 1 / unit, values);
  double mean = winze::dot(values, shares_);
  if (std::isnan(mean)) {
    double sum = 0;
    double present = 0;
    for (std::size_t row = 0; row < rows(); ++row) {
      if (std::isnan(values[row])) continue;
      sum += shares_[row] * values[row];
      present += shares_[row];
    }
    mean = present > 0 ? sum / present : 0;
    std::replace_if(
        values.begin(), values.end(), [](double value) { return std::isnan(value); }, mean);
  }
  rescale(mean, 1, values);
  predictors_[id].mean = origin + mean * unit;
  double spread = std::sqrt(mean_square(id));
  if (!std::isfinite(spread)) {
    constexpr double shrink = 0x1p-600;  // exact, and enough for the square of any double
    rescale(0, shrink, values);
    unit /= shrink;
    spread = std::sqrt(mean_square(id));
  }
  require(std::isfinite(spread * unit), "column \"{}\" holds values too far apart for a linear model", name);
  if (spread > 0 && standardize) rescale(0, 1 / spread, values);
  predictors_[id].spread = spread > 0 && standardize ? spread * unit : unit;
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

double Design::mean_square(std::size_t id) const {
  if (id >= dense_size_) return dot(id, shares_);
  if (!weighted_) return dot(id, dense(id)) / total_weight_;
  std::vector<double> weighted(rows());
  winze::multiply(dense(id), shares_, weighted);
  return dot(id, weighted);
}

void Design::multiply(std::span<const double> coefficients, Matrix& scores, Context& context) const {
  std::vector<const double*> used;
  std::vector<std::vector<double>> factors(scores.rows);
  for (std::size_t id = 1; id < dense_size_; ++id) {
    bool matters = false;
    for (std::size_t k = 0; k < scores.rows; ++k) matters |= coefficients[k * size() + id] != 0;
    for (std::size_t k = 0; k < scores.rows && matters; ++k) factors[k].push_back(coefficients[k * size() + id]);
    if (matters) used.push_back(dense(id).data());
  }
  // With many scores, a few columns of a tile stay in the nearest cache while each score takes its share of them.
  const std::size_t tile = scores.rows > 1 ? 512 : 4096;
  context.for_blocks(rows(), tile * worthwhile_block(tile * used.size() * scores.rows),
                     [&](std::size_t first, std::size_t end) {
                       for (std::size_t begin = first; begin < end; begin += tile) {
                         const std::size_t count = std::min(tile, end - begin);
                         for (std::size_t k = 0; k < scores.rows; ++k)
                           std::fill_n(&scores(k, begin), count, coefficients[k * size()]);
                         for (std::size_t i = 0; i < used.size(); i += 8) {
                           const auto some = std::span(used).subspan(i, std::min<std::size_t>(8, used.size() - i));
                           for (std::size_t k = 0; k < scores.rows; ++k)
                             add_combination(some, &factors[k][i], begin, begin + count, &scores(k, 0));
                         }
                         for (const Category& category : categories_) {
                           for (std::size_t k = 0; k < scores.rows; ++k) {
                             const double* of_level = coefficients.data() + k * size() + category.first_id;
                             for (std::size_t row = begin; row < begin + count; ++row) {
                               if (category.codes[row] < category.levels)
                                 scores(k, row) += of_level[category.codes[row]];
                             }
                           }
                         }
                       }
                     });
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
