#include "winze/select/probes.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/base/statistics.h"
#include "winze/kernels/dense.h"
#include "winze/select/each_column.h"

namespace winze {
namespace {

// Levels, and classes, past this many are pooled.
constexpr std::size_t most_groups = 8;

// Deals the codes, the heaviest first, to groups.
Rows pooled(std::span<const std::uint32_t> codes, std::size_t count, const Dataset& data) {
  std::vector<double> lightness(count);
  for (std::size_t row = 0; row < codes.size(); ++row) lightness[codes[row]] -= data.weight(row);
  const Rows order = sort_order(lightness);
  Rows group_of(count);
  for (std::size_t i = 0; i < count; ++i) group_of[order[i]] = i % most_groups;
  return items_at(group_of, codes);
}

template <class Codes>
Directions indicators(const Codes& codes, std::size_t count, const ScoreTester& tester) {
  Directions result(std::min(count, most_groups), Direction(codes.size()));
  for (std::size_t row = 0; row < codes.size(); ++row) {
    result[static_cast<std::size_t>(codes[row])][row] = tester.roots()[row];
  }
  return result;
}

Dataset sample_of(const Dataset& data, std::uint64_t seed, Context& context) {
  // The pair screen's work grows with rows * columns^2.
  const auto width = static_cast<double>(data.table.width());
  const auto rows = static_cast<std::size_t>(std::clamp(4e10 / (width * width), 3'000.0, 30'000.0));
  Dataset sample = data.without_columns();
  if (rows < data.rows()) {
    const Rows chosen = sample_rows(data.rows(), rows, seed);
    sample = sample.take(chosen);
    std::vector<Column> columns = data.table.columns();
    context.for_blocks(columns.size(), 8, [&](std::size_t begin, std::size_t end) {
      for (std::size_t j = begin; j < end; ++j) columns[j] = columns[j].take(chosen);
    });
    sample.table = Table(std::move(columns), rows);
  } else {
    sample.table = data.table;
  }
  if (sample.target.classes.size() > most_groups) {
    const Rows groups = pooled(Rows(sample.y.begin(), sample.y.end()), sample.target.classes.size(), sample);
    sample.y.assign(groups.begin(), groups.end());
    sample.target.classes.resize(most_groups);
  }
  return sample;
}

// Less a value of its own and over its range, so that neither huge values nor a large offset cost any digits.
std::vector<double> levelled(std::span<const double> values, const Dataset& data) {
  double low = std::numeric_limits<double>::max();
  double high = -low;
  for (const double value : values) {
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  std::vector<double> result(values.begin(), values.end());
  rescale(low, high / 2 - low / 2 > 1e-300 ? 0.5 / (high / 2 - low / 2) : 0, result);
  if (all_finite(result)) return result;
  double sum = 0;
  double weight = 0;
  for (std::size_t row = 0; row < result.size(); ++row) {
    if (!std::isfinite(result[row])) continue;
    sum += data.weight(row) * result[row];
    weight += data.weight(row);
  }
  for (double& value : result) value = std::isfinite(value) ? value : weight > 0 ? sum / weight : 0;
  return result;
}

std::vector<float> unweighted(const Direction& direction, const ScoreTester& tester, const Dataset& data) {
  const double scale = std::sqrt(tester.total());
  std::vector<float> values(direction.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] =
        static_cast<float>(scale * (data.weights.empty() ? direction[row] : direction[row] / tester.roots()[row]));
  }
  return values;
}

ColumnProbes of_number(std::span<const double> values, const Dataset& data, const ScoreTester& tester) {
  const auto bins = static_cast<std::uint32_t>(std::clamp(tester.total() / 40, 2.0, 16.0));
  std::vector<double> weights(data.weights.size());
  multiply(std::span(tester.roots()).first(weights.size()), tester.roots(), weights);
  std::vector<double> rank = ranks(values, weights);
  ColumnProbes probes{.cells = {Rows(values.size()), bins + 1}};
  Direction absent(values.size());
  double present = tester.total();
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) continue;
    absent[row] = tester.roots()[row];
    present -= absent[row] * absent[row];
  }
  const double per_rank = 1 / std::max(present, 1e-9);
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double place = absent[row] == 0 ? std::clamp((rank[row] - 0.5) * per_rank, 0.0, 0.999999) : 0.5;
    probes.cells.codes[row] = absent[row] == 0 ? static_cast<std::uint32_t>(place * bins) : bins;
    rank[row] = place - 0.5;
  }
  Directions basis = tester.constant();
  Direction power = tester.direction(rank);
  ScoreTester::extend(basis, power);
  if (present < tester.total()) ScoreTester::extend(basis, std::move(absent));
  probes.plain_shapes = basis.size() - 1;
  for (int degree = 2; degree <= 3; ++degree) {
    multiply(power, rank, power);
    ScoreTester::extend(basis, power);
  }
  for (std::size_t i = 1; i < basis.size(); ++i) probes.shapes.push_back(unweighted(basis[i], tester, data));
  basis.resize(1);
  if (ScoreTester::extend(basis, tester.direction(levelled(values, data))))
    probes.linear = unweighted(basis[1], tester, data);
  return probes;
}

ColumnProbes of_category(std::span<const double> values, const Dataset& data, const ScoreTester& tester) {
  ColumnProbes probes{.cells = make_cells(values, true, {}, tester.total(), {})};
  const Rows groups = pooled(probes.cells.codes, probes.cells.count, data);
  for (const Direction& contrast : tester.components(indicators(groups, probes.cells.count, tester))) {
    probes.shapes.push_back(unweighted(contrast, tester, data));
  }
  probes.plain_shapes = probes.shapes.size();
  return probes;
}

}  // namespace

Directions separate_effects(std::span<const ColumnProbes* const> columns, const ScoreTester& tester) {
  Directions basis = tester.constant();
  for (const ColumnProbes* column : columns) {
    for (const std::vector<float>& shape : column->shapes) ScoreTester::extend(basis, tester.direction(shape));
  }
  return basis;
}

Probes::Probes(const Dataset& data, std::uint64_t seed, Context& context)
    : sample(sample_of(data, seed, context)), tester(sample), columns(data.table.width()) {
  if (sample.target.is_classification()) {
    target = tester.components(indicators(sample.y, sample.target.classes.size(), tester));
  } else {
    // A few wild values would drown every test.
    const std::vector<double> sorted = sorted_values(sample.y);
    const double low = sorted[sorted.size() / 100];
    const double high = sorted[sorted.size() - 1 - sorted.size() / 100];
    for (double& value : sample.y) {
      if (high > low) value = std::clamp(value, low - (high - low) / 2, high + (high - low) / 2);
    }
    sample.y = levelled(sample.y, sample);
    target = tester.components({tester.direction(sample.y)});
  }
  each_column(sample.table, context, [&](std::size_t j, std::span<const double> values) {
    columns[j] = (sample.table[j].is_category() ? of_category : of_number)(values, sample, tester);
  });
}

std::vector<Finding> test_alone(const Probes& probes, const Directions& target, Context& context) {
  constexpr double tests = 3;
  const ScoreTester& tester = probes.tester;
  std::vector<Finding> findings(probes.columns.size());
  context.for_each(findings.size(), [&](std::size_t j) {
    Directions shapes;
    for (const std::vector<float>& shape : probes.columns[j].shapes) {
      shapes.push_back(tester.direction(shape));
      rescale(0, 1 / std::sqrt(tester.total()), shapes.back());
    }
    const std::span<const Direction> plain = std::span(shapes).first(probes.columns[j].plain_shapes);
    for (const Explained& evidence : {tester.test(plain, {}, target), tester.test(shapes, {}, target),
                                      tester.test(probes.columns[j].cells, target)}) {
      findings[j].share = std::max(findings[j].share, evidence.share);
      findings[j].p_value = std::min(findings[j].p_value, tests * evidence.p_value());
    }
  });
  return findings;
}

}  // namespace winze
