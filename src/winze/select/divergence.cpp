#include "winze/select/divergence.h"

#include <algorithm>
#include <numbers>

#include "winze/base/linear_algebra.h"
#include "winze/kernels/dense.h"
#include "winze/learn/design.h"
#include "winze/learn/moments.h"
#include "winze/select/each_column.h"

namespace winze {
namespace {

// No class's variance falls below this share of the column's, so every figure is finite.
constexpr double least_variance = 1e-12;
const double log_two_pi = std::log(2 * std::numbers::pi);

void require_classes(const Dataset& data) {
  require(data.target.is_classification(), "divergence needs classes, but target \"{}\" is a number; use mutual_info",
          data.target.name);
  require_varied_target(data);
}

// A class with one value has no spread of its own and borrows the column's; one with none borrows its mean too.
CrossEntropies of_gaussians(std::span<const Moments> classes) {
  Moments all;
  for (const Moments& one : classes) all.merge(one);
  const double overall = all.variance() > 0 ? all.variance() : 1;
  const auto mean = [&](std::size_t k) { return classes[k].weight > 0 ? classes[k].mean : all.mean; };
  const auto variance = [&](std::size_t k) {
    const bool lone = classes[k].weight < 2 && classes[k].squares == 0;
    return lone ? overall : std::max(classes[k].variance(), least_variance * overall);
  };
  Matrix values(classes.size(), classes.size());
  for (std::size_t l = 0; l < classes.size(); ++l) {
    const double constant = log_two_pi + std::log(variance(l));
    for (std::size_t k = 0; k < classes.size(); ++k) {
      values(k, l) = (constant + (variance(k) + (mean(k) - mean(l)) * (mean(k) - mean(l))) / variance(l)) / 2;
    }
  }
  return {std::move(values)};
}

CrossEntropies of_histograms(const Cells& cells, const Outcome& outcome) {
  const Cells& labels = outcome.labels();
  Rows place(cells.count);
  for (const std::uint32_t code : cells.codes) place[code] = 1;
  Row used = 0;
  for (Row& slot : place) slot = slot == 1 ? used++ : 0;
  Matrix shares(labels.count, used, 0.5);
  std::vector<double> totals(shares.rows, 0.5 * used);
  for (std::size_t row = 0; row < cells.codes.size(); ++row) {
    shares(labels.codes[row], place[cells.codes[row]]) += outcome.count(row);
    totals[labels.codes[row]] += outcome.count(row);
  }
  for (std::size_t k = 0; k < shares.rows; ++k) rescale(0, 1 / totals[k], shares.row(k));
  Matrix surprise = shares;
  for (double& value : surprise.values) value = -std::log(value);
  Matrix values(shares.rows, shares.rows);
  for (std::size_t k = 0; k < shares.rows; ++k) {
    for (std::size_t l = 0; l < shares.rows; ++l) values(k, l) = dot(shares.row(k), surprise.row(l));
  }
  return {std::move(values)};
}

struct Gaussian {
  std::vector<double> mean;
  Matrix covariance;
  Matrix precision = {};
  double log_determinant = 0;
};

Gaussian gaussian_of(const Dataset& rows, const std::string& label, Context& context) {
  const std::size_t width = rows.table.width();
  const Design design(rows.table, rows.weights, false, context);
  Ids ids = all_rows(design.size());
  ids.erase(ids.begin());
  Gaussian result{{}, design.cross(ids, ids, design.shares(), context)};
  for (const std::uint32_t id : ids) result.mean.push_back(design[id].mean);
  const auto precision = invert_positive_definite(result.covariance);
  bool regular = precision.has_value();
  for (std::size_t j = 0; precision && j < width; ++j) {
    regular = regular && (*precision)(j, j) * result.covariance(j, j) < 1 / least_variance;
  }
  if (!precision || !regular) {
    fail(
        "in class \"{}\" some column is constant or follows from the others, so the set has no Gaussian density; "
        "use fewer columns",
        label);
  }
  result.precision = *precision;
  result.log_determinant = log_determinant(result.covariance).value_or(missing);
  return result;
}

}  // namespace

double CrossEntropies::divergence() const {
  double sum = 0;
  for (std::size_t k = 0; k < values.rows; ++k) {
    for (std::size_t l = 0; l < values.rows; ++l) sum += values(k, l) - values(k, k);
  }
  return std::max(0.0, 2 * sum / static_cast<double>(values.rows * (values.rows - 1)));
}

void column_cross_entropies(const Outcome& outcome, Density density, Context& context,
                            FunctionRef<void(std::size_t, const CrossEntropies&)> use) {
  const Dataset& data = outcome.data;
  require_classes(data);
  const std::size_t classes = data.target.classes.size();
  std::vector<std::size_t> binned;
  for (std::size_t j = 0; j < data.table.width(); ++j) {
    if (density == Density::histogram || data.table[j].is_category()) binned.push_back(j);
  }
  each_column(data.table.select(binned), context, [&](std::size_t i, std::span<const double> values) {
    const bool category = data.table[binned[i]].is_category();
    use(binned[i], of_histograms(outcome.cells_of(values, category), outcome));
  });
  if (binned.size() == data.table.width()) return;
  const std::vector<Moments> moments = class_moments(data.table, data.y, classes, outcome.counts, context);
  context.for_each(data.table.width(), [&](std::size_t j) {
    if (!data.table[j].is_category()) use(j, of_gaussians(std::span(moments).subspan(j * classes, classes)));
  });
}

CrossEntropies joint_cross_entropies(const Dataset& data, Context& context) {
  require_classes(data);
  for (const Column& column : data.table.columns()) {
    require(!column.is_category(), "column \"{}\" is a category, so the set has no Gaussian density", column.name());
  }
  const std::size_t width = data.table.width();
  std::vector<Rows> rows(data.target.classes.size());
  for (Row row = 0; row < data.rows(); ++row) rows[static_cast<std::size_t>(data.y[row])].push_back(row);
  std::vector<Gaussian> classes;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    require(rows[k].size() > width, "class \"{}\" has {} rows, too few for a Gaussian in {} columns",
            data.target.classes[k], rows[k].size(), width);
    classes.push_back(gaussian_of(data.take(rows[k]), data.target.classes[k], context));
  }
  Matrix values(classes.size(), classes.size());
  context.for_each(values.values.size(), [&](std::size_t entry) {
    const Gaussian& drawn = classes[entry / classes.size()];
    const Gaussian& assumed = classes[entry % classes.size()];
    std::vector<double> gap = drawn.mean;
    axpy(-1.0, assumed.mean, gap);
    double distance = dot(assumed.precision.values, drawn.covariance.values);
    for (std::size_t j = 0; j < width; ++j) distance += gap[j] * dot(assumed.precision.row(j), gap);
    values.values[entry] = (static_cast<double>(width) * log_two_pi + assumed.log_determinant + distance) / 2;
  });
  return {std::move(values)};
}

}  // namespace winze
