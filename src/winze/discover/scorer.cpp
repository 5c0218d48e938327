#include "winze/discover/scorer.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/learn/loss.h"

namespace winze {
namespace {

constexpr std::size_t most_outputs = 7;
constexpr std::size_t lane_group = 8;

// The commonest classes come first.
std::vector<std::size_t> output_of_score(const Dataset& data) {
  if (data.target.scores() == 1) return {0};
  const std::vector<std::size_t> order = highest_first(data.class_totals());
  std::vector<std::size_t> outputs(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) outputs[order[place]] = place % most_outputs;
  return outputs;
}

// Running sums over the bins of one baseline's gradients and hessian.
class Cumulative {
 public:
  Cumulative(const float* histogram, std::size_t bins, std::size_t stride, std::size_t outputs)
      : bins_(bins), outputs_(outputs) {
    std::fill_n(sums_[0].begin(), outputs + 1, 0.0);
    for (std::size_t bin = 0; bin < bins; ++bin) {
      for (std::size_t k = 0; k <= outputs; ++k) sums_[bin + 1][k] = sums_[bin][k] + histogram[bin * stride + k];
    }
  }

  // The best of one split and of coarse to fine even bins, each less what noise would give it.
  double score(bool is_category) const {
    const auto outputs = static_cast<double>(outputs_);
    const double whole = worth(0, bins_);
    double best = even_bins(1) - whole;
    if (is_category) return best;
    best = std::max({best, even_bins(4) - whole, even_bins(16) - whole});
    const double unknown = worth(0, 1);
    for (std::size_t cut = 2; cut < bins_; ++cut) {
      best = std::max(best, unknown + worth(1, cut) + worth(cut, bins_) - whole - 4 - 1.5 * outputs);
    }
    return best;
  }

 private:
  double hessian(std::size_t from, std::size_t to) const { return sums_[to][outputs_] - sums_[from][outputs_]; }

  double worth(std::size_t from, std::size_t to) const {
    double squares = 0;
    for (std::size_t k = 0; k < outputs_; ++k)
      squares += (sums_[to][k] - sums_[from][k]) * (sums_[to][k] - sums_[from][k]);
    return squares / (hessian(from, to) + 2);
  }

  // Runs of bins that hold about `share` / 128 of the rows each; missing values stay apart.
  double even_bins(int share) const {
    const double wanted = (share - 0.5) * hessian(0, bins_) / (search_bins + 1);
    const double noise = 1.25 * static_cast<double>(outputs_);
    double total = worth(0, 1);
    for (std::size_t from = 1, to = 2; to <= bins_; ++to) {
      if (to < bins_ && hessian(from, to) < wanted && hessian(to, to + 1) < wanted) continue;
      total += worth(from, to) - noise;
      from = to;
    }
    return total;
  }

  std::size_t bins_;
  std::size_t outputs_;
  std::array<std::array<double, most_outputs + 1>, search_bins + 2> sums_;
};

}  // namespace

Scores greater_of(const Scores& a, const Scores& b) {
  Scores greater;
  std::transform(a.begin(), a.end(), b.begin(), greater.begin(), [](double x, double y) { return std::max(x, y); });
  return greater;
}

Matrix constant_scores(const Dataset& data) {
  std::vector<double> scores(data.target.scores());
  if (data.target.is_classification()) {
    const double total = data.total_weight();
    const double unseen = 0.5 * total / static_cast<double>(data.rows());
    const std::vector<double> weights = data.class_totals();
    for (std::size_t k = 0; k < scores.size(); ++k) {
      scores[k] = scores.size() == 1 ? std::log((weights.back() + unseen) / (weights.front() + unseen))
                                     : std::log((weights[k] + unseen) / total);
    }
  } else {
    for (std::size_t row = 0; row < data.rows(); ++row) scores[0] += data.weight(row) * data.y[row];
    scores[0] /= data.total_weight();
  }
  return Matrix::repeating(scores, data.rows());
}

double mean_loss(const Dataset& data, const Matrix& scores) {
  const std::vector<double> losses = row_losses(data, scores);
  double sum = 0;
  for (std::size_t row = 0; row < losses.size(); ++row) sum += data.weight(row) * losses[row];
  return sum / data.total_weight();
}

Scorer::Scorer(const Dataset& data, std::span<const Matrix> baselines)
    : baselines_(baselines.size()),
      outputs_(std::min(data.target.scores(), most_outputs)),
      width_((baselines_ * (outputs_ + 1) + lane_group - 1) / lane_group * lane_group),
      lanes_(data.rows() * width_) {
  for (std::size_t baseline = 0; baseline < baselines_; ++baseline) set_baseline(data, baseline, baselines[baseline]);
}

void Scorer::set_baseline(const Dataset& data, std::size_t baseline, const Matrix& scores) {
  const Derivatives derivatives = row_derivatives(data, scores);
  const std::vector<std::size_t> output_of = output_of_score(data);
  Matrix gradients(data.rows(), outputs_);
  std::vector<double> hessians(data.rows());
  double hessian_sum = 0;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const double weight = data.weight(row);
    for (std::size_t k = 0; k < output_of.size(); ++k) {
      gradients(row, output_of[k]) += weight * derivatives.gradients(row, k);
      hessians[row] += weight * weight * (derivatives.hessians(row, k) + 0.005);  // a sure model still errs
    }
    hessian_sum += hessians[row];
  }
  const auto root_mean_square = [&] {
    double squares = 0;
    for (const double gradient : gradients.values) squares += gradient * gradient;
    return std::sqrt(squares / static_cast<double>(gradients.values.size()));
  };
  // Twice, since an outlier inflates the very scale that should hold it back.
  for (int pass = 0; pass < 2 && !data.target.is_classification(); ++pass) {
    const double limit = 4 * root_mean_square();
    for (double& gradient : gradients.values) gradient = std::clamp(gradient, -limit, limit);
  }
  const double scale = root_mean_square();
  if (!std::isnormal(scale)) return;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    float* lanes = &lanes_[lane(row, baseline)];
    for (std::size_t k = 0; k < outputs_; ++k) lanes[k] = static_cast<float>(gradients(row, k) / scale);
    lanes[outputs_] = static_cast<float>(hessians[row] * static_cast<double>(data.rows()) / hessian_sum);
  }
}

Scores Scorer::score(const BinnedColumn& column) const {
  std::vector<float> histogram(column.bins() * width_);
  const std::uint8_t* bins = column.narrow();
  for (std::size_t group = 0; group < width_; group += lane_group) {
    for (std::size_t row = 0; row < column.size(); ++row) {
      float* __restrict sums = &histogram[bins[row] * width_ + group];
      const float* __restrict lanes = &lanes_[row * width_ + group];
      std::array<float, lane_group> added;
      for (std::size_t k = 0; k < lane_group; ++k) added[k] = sums[k] + lanes[k];
      std::copy(added.begin(), added.end(), sums);
    }
  }
  Scores scores = {};
  for (std::size_t baseline = 0; baseline < baselines_; ++baseline) {
    scores[baseline] =
        Cumulative(&histogram[lane(0, baseline)], column.bins(), width_, outputs_).score(column.binning().is_category);
  }
  return scores;
}

Scores Scorer::score(std::vector<double> values) const { return score(bins_to_score(std::move(values))); }

BinnedColumn bins_to_score(std::vector<double> values) {
  return bin_shuffled(Column(ColumnSpec{}, std::move(values)), 6 * search_bins, search_bins);
}

}  // namespace winze
