#include "winze/learn/sharpness.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "winze/base/random.h"
#include "winze/kernels/dense.h"
#include "winze/kernels/losses.h"

namespace winze {
namespace {

constexpr std::size_t block_rows = 256;

// A first and a second derivative.
struct Bend {
  double first = 0;
  double second = 0;
};

// The scores of some rows, less each row's largest.
class Gaps {
 public:
  Gaps() = default;
  Gaps(const Matrix& scores, std::span<const Row> rows, const Dataset& data, std::span<const double> weights)
      : gaps_(std::max<std::size_t>(scores.columns, 2), rows.size()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double pair[] = {0, scores(i, 0)};
      const std::span<const double> own = scores.columns == 1 ? std::span<const double>(pair) : scores.row(i);
      const double top = *std::max_element(own.begin(), own.end());
      double sum = 0;
      for (std::size_t k = 0; k < own.size(); ++k) sum += gaps_(k, i) = own[k] - top;
      const double weight = weights_.emplace_back(weights.empty() ? 1 : weights[rows[i]]);
      total_ += weight;
      of_labels_ += weight * gaps_(static_cast<std::size_t>(data.y[rows[i]]), i);
      of_all_ += weight * sum / static_cast<double>(own.size());
    }
  }

  double total() const { return total_; }

  // Of the cross-entropy, by the factor. A share `doubt` of each label is spread over all classes.
  Bend derivatives(double factor, double doubt) const {
    Matrix terms = gaps_;
    rescale(0, factor, terms.values);
    to_probabilities({terms.values.data(), terms.columns, terms.rows, terms.columns}, terms.values.data());
    std::vector<double> means(terms.columns);
    double squares = 0;
    for (std::size_t k = 0; k < terms.rows; ++k) {
      multiply(terms.row(k), gaps_.row(k), terms.row(k));
      axpy(1.0, terms.row(k), means);
      multiply(terms.row(k), gaps_.row(k), terms.row(k));
      squares += dot(terms.row(k), weights_);
    }
    const double first = dot(means, weights_) - (1 - doubt) * of_labels_ - doubt * of_all_;
    multiply(means, means, means);
    return {first, squares - dot(means, weights_)};
  }

 private:
  Matrix gaps_;  // a row for each class
  std::vector<double> weights_;
  double total_ = 0;
  double of_labels_ = 0;  // weighted sums of gaps
  double of_all_ = 0;
};

// One from each of equal runs of the rows that have weight.
Rows sample_of(std::size_t rows, std::span<const double> weights, std::size_t most_rows) {
  Rows all = all_rows(rows);
  if (!weights.empty()) std::erase_if(all, [&](Row row) { return weights[row] == 0; });
  if (all.size() <= most_rows) return all;
  Random random{0, "sharpness"};
  Rows sample(most_rows);
  for (std::size_t i = 0; i < most_rows; ++i) sample[i] = all[(i * all.size() + random.below(all.size())) / most_rows];
  return sample;
}

}  // namespace

double fit_sharpness(const Dataset& data, std::span<const double> weights, std::size_t most_rows,
                     FunctionRef<Matrix(const Table&)> scores_of, Context& context) {
  const Rows sample = sample_of(data.rows(), weights, most_rows);
  std::vector<Gaps> blocks((sample.size() + block_rows - 1) / block_rows);
  context.for_blocks(sample.size(), block_rows, [&](std::size_t begin, std::size_t end) {
    const std::span<const Row> rows = std::span(sample).subspan(begin, end - begin);
    const Table table = sample.size() == data.rows() ? data.table.slice(begin, end) : data.table.take(rows);
    blocks[begin / block_rows] = Gaps(scores_of(table), rows, data, weights);
  });
  double total = 0;
  for (const Gaps& block : blocks) total += block.total();
  const double doubt = 2 / (std::max(total, 2.0) + 2);
  const auto derivatives = [&](double factor) {
    std::vector<Bend> parts(blocks.size());
    context.for_blocks(blocks.size(), 1 + 32 / data.target.classes.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) parts[i] = blocks[i].derivatives(factor, doubt);
    });
    Bend sum;
    for (const Bend& part : parts) sum = {sum.first + part.first, sum.second + part.second};
    return sum;
  };

  // Newton's method, kept inside the interval known to hold the root.
  const Bend flat = derivatives(0);
  if (!(flat.second > 0) || !std::isfinite(flat.second)) return 1;
  if (flat.first >= 0) return 1e-3 / std::sqrt(flat.second / total);
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  double factor = -flat.first / flat.second;
  for (int step = 0; step < 60; ++step) {
    const Bend here = derivatives(factor);
    const double next = factor - here.first / here.second;
    if (std::abs(next - factor) <= 1e-3 * factor) return next;
    (here.first < 0 ? low : high) = factor;
    factor = next > low && next < std::min(high, 10 * factor) ? next : std::min(10 * factor, (low + high) / 2);
  }
  return factor;
}

}  // namespace winze
