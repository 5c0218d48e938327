#include "winze/learn/prototype.h"

#include <algorithm>
#include <numeric>

#include "winze/kernels/dense.h"
#include "winze/learn/moments.h"
#include "winze/learn/sharpness.h"

namespace winze {
namespace {

// A column's centre and variance in each class. A class in which it is always missing has a weight of 0.
struct ClassSpread {
  Matrix centres;
  std::vector<double> variances;
  std::vector<double> weights;
};

ClassSpread of_number(std::span<const Moments> classes) {
  ClassSpread spread{Matrix(classes.size(), 1)};
  for (std::size_t k = 0; k < classes.size(); ++k) {
    spread.centres(k, 0) = classes[k].mean;
    spread.variances.push_back(classes[k].variance());
    spread.weights.push_back(classes[k].weight);
  }
  return spread;
}

ClassSpread of_category(const Column& column, const Dataset& data) {
  const std::size_t classes = data.target.classes.size();
  ClassSpread spread{Matrix(classes, column.spec().levels.size()), {}, std::vector<double>(classes)};
  for (std::size_t row = 0; row < data.rows(); ++row) {
    if (std::isnan(column[row])) continue;
    const auto k = static_cast<std::size_t>(data.y[row]);
    spread.centres(k, static_cast<std::size_t>(column[row])) += data.weight(row);
    spread.weights[k] += data.weight(row);
  }
  for (std::size_t k = 0; k < classes; ++k) {
    const std::span<double> shares = spread.centres.row(k);
    for (double& share : shares) share = share > 0 ? share / spread.weights[k] : 0;
    spread.variances.push_back(std::max(0.0, 1 - dot(shares, shares)));
  }
  return spread;
}

// w and b. Classes that never show the column are left out, and get the mean of the other centres.
std::pair<double, double> within_and_between(ClassSpread& spread) {
  Rows seen;
  for (Row k = 0; k < spread.weights.size(); ++k) {
    if (spread.weights[k] > 0) seen.push_back(k);
  }
  if (seen.empty()) return {0, 0};
  const auto count = static_cast<double>(seen.size());
  double within = 0;
  double scatter = 0;
  for (const Row k : seen) within += spread.variances[k] / count;
  for (std::size_t part = 0; part < spread.centres.columns; ++part) {
    const double origin = spread.centres(seen[0], part);
    double offset = 0;
    for (const Row k : seen) offset += (spread.centres(k, part) - origin) / count;
    for (Row k = 0; k < spread.weights.size(); ++k) {
      const double gap = spread.centres(k, part) - origin - offset;
      if (spread.weights[k] > 0) scatter += gap * gap;
      if (spread.weights[k] == 0) spread.centres(k, part) = origin + offset;
    }
  }
  // The mean squared distance over pairs is twice the sample variance of the centres.
  return {within, seen.size() > 1 ? 2 * scatter / (count - 1) : 0};
}

// A column that never varies within a class gets a weight that dwarfs the rest but stays finite.
double floored(double within, double between) { return std::max(within, 1e-12 * between); }

std::vector<double> solve_weights(const DistanceWeights& spread, WeightSolution solution) {
  std::vector<double> weights = spread.ratio;
  double log_product = 0;
  double varied = 0;
  for (std::size_t j = 0; j < weights.size() && solution != WeightSolution::ratio; ++j) {
    const double w = floored(spread.within[j], spread.between[j]);
    if (w == 0) continue;
    const double gap = w - spread.between[j];
    weights[j] = solution == WeightSolution::volume ? 1 / std::sqrt(w) : 1 / (gap == 0 ? -1e-12 * w : gap);
    log_product += std::log(std::abs(weights[j]));
    ++varied;
  }
  const double total = solution == WeightSolution::volume ? std::exp(log_product / std::max(varied, 1.0))
                                                          : std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total != 0) rescale(0, 1 / total, weights);
  return weights;
}

}  // namespace

DistanceWeights distance_weights(const Dataset& data, const DistanceOptions& options, Context& context) {
  validate(options);
  require(data.target.is_classification(), "distances between classes need classes, but target \"{}\" is a number",
          data.target.name);
  require_varied_target(data);
  const std::size_t classes = data.target.classes.size();
  const std::vector<Moments> moments = class_moments(data.table, data.y, classes, data.weights, context);
  DistanceWeights result;
  for (std::size_t j = 0; j < data.table.width(); ++j) {
    context.check();
    ClassSpread spread = data.table[j].is_category() ? of_category(data.table[j], data)
                                                     : of_number(std::span(moments).subspan(j * classes, classes));
    const auto [within, apart] = within_and_between(spread);
    require(std::isfinite(within + apart), "column \"{}\" holds values too large to square", data.table[j].name());
    const double between = options.between == ClassDistance::rows ? within + apart : apart;
    result.within.push_back(within);
    result.between.push_back(between);
    result.ratio.push_back(between > 0 ? between / floored(within, between) : 0);
    result.centres.push_back(std::move(spread.centres));
  }
  result.weights = solve_weights(result, options.solution);
  return result;
}

std::shared_ptr<const PrototypeModel> fit_prototype(const Dataset& data, const PrototypeOptions& options,
                                                    Context& context) {
  DistanceWeights found = distance_weights(data, options, context);
  std::vector<PrototypeTerm> terms;
  for (std::size_t j = 0; j < data.table.width(); ++j) {
    const double within = floored(found.within[j], found.between[j]);
    const bool scaled = options.solution == WeightSolution::ratio && within > 0;
    terms.push_back({std::move(found.centres[j]), found.weights[j], scaled ? std::sqrt(within) : 1});
  }
  constexpr std::size_t sample_rows = 1024;  // ample for one number; scoring every row would be most of the work
  const PrototypeModel unscaled(data.table.schema(), data.target, terms, 1);
  const auto nearness = [&](const Table& rows) {
    Matrix scores = unscaled.squared_distances(rows, context);
    rescale(0, -1, scores.values);
    return scores;
  };
  return std::make_shared<PrototypeModel>(data.table.schema(), data.target, std::move(terms),
                                          fit_sharpness(data, data.weights, sample_rows, nearness, context));
}

}  // namespace winze
