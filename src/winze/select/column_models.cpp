// Models of one column, and their cross-validated scores.
#include <algorithm>

#include "winze/base/sort.h"
#include "winze/base/statistics.h"
#include "winze/data/bins.h"
#include "winze/metrics/evaluation.h"
#include "winze/select/column_scores.h"

namespace winze {
namespace {

// The weight of some rows, and their weighted sum of y or of each class.
struct Vote {
  explicit Vote(const Dataset& dataset) : data(&dataset), sums(dataset.target.outputs()) {}

  void add(Row row, double sign = 1) {
    const double change = sign * data->weight(row);
    const bool classes = data->target.is_classification();
    double& sum = sums[classes ? static_cast<std::size_t>(data->y[row]) : 0];
    const double before = sum;
    sum += classes ? change : change * (data->y[row] - data->y[0]);
    squares += (sum - before) * (sum + before);
    weight += change;
  }

  // Makes up any weight short of `least` from the prior.
  void predict(const Vote& prior, double least, std::span<double> out) const {
    const double borrowed = std::max(0.0, least - weight);
    for (std::size_t k = 0; k < out.size(); ++k) {
      const double mean = (sums[k] + borrowed * prior.sums[k] / prior.weight) / (weight + borrowed);
      out[k] = data->target.is_classification() ? std::clamp(mean, 0.0, 1.0) : data->y[0] + mean;
    }
  }

  const Dataset* data;
  std::vector<double> sums;
  double weight = 0;
  double squares = 0;  // of the sums
};

// One fold's rows that have a value, each side by ascending value.
struct SortedFold {
  std::span<const double> values;
  Rows train;
  Rows test;
  Vote prior;
  std::vector<std::uint32_t> place;  // of each test row in the predictions
  Matrix predictions;

  void predict(Row row, const Vote& vote, double least) { vote.predict(prior, least, predictions.row(place[row])); }
};

// The window of neighbours only ever moves right, a run of equal values at a time.
void predict_by_neighbours(SortedFold& fold, const Dataset& data, double k) {
  struct Run {
    double value;
    std::size_t first;
    double weight_before;
  };
  std::vector<Run> runs;
  double total = 0;
  for (std::size_t i = 0; i < fold.train.size(); ++i) {
    const double value = fold.values[fold.train[i]];
    if (runs.empty() || runs.back().value != value) runs.push_back({value, i, total});
    total += data.weight(fold.train[i]);
  }
  const std::size_t count = runs.size();
  runs.push_back({0, fold.train.size(), total});
  const auto weight = [&](std::size_t from, std::size_t to) {
    return runs[to].weight_before - runs[from].weight_before;
  };

  Vote vote(data);
  std::size_t low = 0;
  std::size_t high = 0;
  const auto move = [&](std::size_t run, double sign) {
    for (std::size_t i = runs[run].first; i < runs[run + 1].first; ++i) vote.add(fold.train[i], sign);
  };
  for (const Row row : fold.test) {
    const auto distance = [&](std::size_t run) { return std::abs(runs[run].value - fold.values[row]); };
    for (;;) {
      const bool left_is_farthest = low + 1 < high && distance(low) > distance(high - 1);
      if (left_is_farthest && weight(low + 1, high) >= k) {
        move(low++, -1);
      } else if (high < count && (weight(low, high) < k || distance(high) <= distance(low))) {
        move(high++, 1);
      } else {
        break;
      }
    }
    fold.predict(row, vote, k);
  }
}

void predict_by_stump(SortedFold& fold, const Dataset& data) {
  Vote left(data);
  Vote right(data);
  for (const Row row : fold.train) right.add(row);
  const Vote all = right;
  double best = 0;
  std::size_t cut = 0;
  for (std::size_t i = 1; i < fold.train.size(); ++i) {
    left.add(fold.train[i - 1]);
    right.add(fold.train[i - 1], -1);
    const double purity = left.squares / left.weight + right.squares / right.weight;
    if (purity > best && fold.values[fold.train[i - 1]] < fold.values[fold.train[i]]) {
      best = purity;
      cut = i;
    }
  }
  left = Vote(data);
  right = all;
  for (std::size_t i = 0; i < cut; ++i) {
    left.add(fold.train[i]);
    right.add(fold.train[i], -1);
  }
  const double threshold = cut > 0 ? fold.values[fold.train[cut - 1]] / 2 + fold.values[fold.train[cut]] / 2 : missing;
  for (const Row row : fold.test) {
    fold.predict(row, fold.values[row] <= threshold ? left : right, fold.train.empty() ? 1 : 0);
  }
}

void predict_by_level(SortedFold& fold, const Dataset& data, double least) {
  Vote vote(data);
  double level = missing;
  std::size_t next = 0;
  for (const Row row : fold.test) {
    if (fold.values[row] != level) vote = Vote(data);
    level = fold.values[row];
    for (; next < fold.train.size() && fold.values[fold.train[next]] <= level; ++next) {
      if (fold.values[fold.train[next]] == level) vote.add(fold.train[next]);
    }
    fold.predict(row, vote, least);
  }
}

// `rows` is the weight that a level, or the missing values, need to be believed in full.
double cross_validate(std::span<const double> values, const Dataset& data, const FoldScoring& validation, double rows,
                      FunctionRef<void(SortedFold&)> predict) {
  constexpr std::uint32_t unused = -1;
  constexpr std::uint32_t trains = -2;
  const Rows order = sort_order(values);
  std::vector<double> by_fold;
  for (const Fold& rows_of : validation.folds) {
    SortedFold fold{
        values, {}, {}, Vote(data), Rows(values.size(), unused), {rows_of.test.size(), data.target.outputs()}};
    Vote unknown(data);
    for (const Row row : rows_of.train) {
      fold.place[row] = trains;
      fold.prior.add(row);
      if (std::isnan(values[row])) unknown.add(row);
    }
    std::vector<double> y;
    std::vector<double> weights;
    for (const Row row : rows_of.test) {
      fold.place[row] = y.size();
      y.push_back(data.y[row]);
      if (!data.weights.empty()) weights.push_back(data.weights[row]);
      if (std::isnan(values[row])) fold.predict(row, unknown, rows);
    }
    for (const Row row : order) {
      if (fold.place[row] != unused) (fold.place[row] == trains ? fold.train : fold.test).push_back(row);
    }
    predict(fold);
    Evaluator evaluator(data.target, {validation.metric}, validation.positive);
    evaluator.add(fold.predictions, y, weights);
    by_fold.push_back(evaluator.result().scores[0].value);
  }
  return mean_of_known(by_fold);
}

// One row, in the units of the weights: whole weights are copies, and others have no scale.
double row_weight(const Dataset& data) {
  return data.weights.empty() || counts_copies(data.weights) ? 1 : data.mean_weight();
}

}  // namespace

double knn_score(std::span<const double> values, const Dataset& data, const FoldScoring& validation, int k,
                 bool is_category) {
  const double weight = k * row_weight(data) * (1 - 1e-12);
  return cross_validate(values, data, validation, weight, [&](SortedFold& fold) {
    is_category ? predict_by_level(fold, data, weight) : predict_by_neighbours(fold, data, weight);
  });
}

double stump_score(std::span<const double> values, const Dataset& data, const FoldScoring& validation,
                   bool is_category) {
  constexpr double rows_believed = 10;
  const double weight = rows_believed * row_weight(data);
  return cross_validate(values, data, validation, weight, [&](SortedFold& fold) {
    is_category ? predict_by_level(fold, data, weight) : predict_by_stump(fold, data);
  });
}

}  // namespace winze
