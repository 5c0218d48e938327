#include "winze/select/triples.h"

#include <algorithm>
#include <array>

#include "winze/kernels/dense.h"

namespace winze {
namespace {

using Triple = std::array<std::size_t, 3>;

// Of the triples that end in `last`, the one whose product follows the target most closely, and roughly its chi-square.
std::pair<Triple, double> best_ending_in(std::size_t last, std::span<const float* const> shapes,
                                         const Directions& pulls, Context& context) {
  const std::size_t rows = pulls[0].size();
  Matrix squares(last, last);
  std::vector<float> weights(rows);
  for (const Direction& pull : pulls) {
    for (std::size_t row = 0; row < rows; ++row) weights[row] = static_cast<float>(pull[row]) * shapes[last][row];
    Matrix sums = gram(shapes.first(last), rows, context, weights);
    multiply(sums.values, sums.values, sums.values);
    axpy(1.0, sums.values, squares.values);
  }
  for (std::size_t i = 0; i < last; ++i) squares(i, i) = -1;
  const std::size_t best = std::max_element(squares.values.begin(), squares.values.end()) - squares.values.begin();
  return {{best / last, best % last, last}, squares.values[best]};
}

Explained test_product(const Triple& columns, const Probes& probes, const Directions& target) {
  const ScoreTester& tester = probes.tester;
  const auto column = [&](std::size_t i) { return &probes.columns[columns[i]]; };
  Directions basis = separate_effects(std::array{column(0), column(1), column(2)}, tester);
  // A bit for each column: the product of each pair, then that of all three.
  constexpr unsigned all_three = 0b111;
  for (const unsigned members : {0b011U, 0b101U, 0b110U, all_three}) {
    Direction product(tester.roots().begin(), tester.roots().end());
    for (std::size_t i = 0; i < 3; ++i) {
      const std::vector<float>& shape = column(i)->shapes[0];
      for (std::size_t row = 0; row < shape.size() && (members >> i) % 2 == 1; ++row) product[row] *= shape[row];
    }
    if (!ScoreTester::extend(basis, std::move(product)) && members == all_three) return {};
  }
  return tester.test(std::span(basis).last(1), std::span(basis).first(basis.size() - 1), target);
}

}  // namespace

std::vector<Finding> test_triples(const Probes& probes, const Directions& target, Context& context) {
  constexpr double affordable = 1e10;
  constexpr double promising = 9;
  std::vector<Finding> findings(probes.columns.size());
  std::vector<std::size_t> columns;
  std::vector<const float*> shapes;
  for (std::size_t j = 0; j < findings.size(); ++j) {
    if (probes.columns[j].shapes.empty()) continue;
    columns.push_back(j);
    shapes.push_back(probes.columns[j].shapes[0].data());
  }
  const auto width = static_cast<double>(columns.size());
  const double work = width * width * width * static_cast<double>(probes.tester.rows() * target.size());
  if (columns.size() < 3 || target.empty() || work > affordable) return findings;

  Directions pulls;
  for (const Direction& component : target) pulls.push_back(probes.tester.direction(component));
  std::vector<std::pair<Triple, Explained>> tested(columns.size() - 2);
  context.for_each(tested.size(), [&](std::size_t i) {
    auto [triple, screened] = best_ending_in(i + 2, shapes, pulls, context);
    for (std::size_t& member : triple) member = columns[member];
    if (screened > promising) tested[i] = {triple, test_product(triple, probes, target)};
  });
  for (const auto& [triple, explained] : tested) {
    const double p_value = explained.p_value() * (width - 1) * (width - 2) / 2;
    for (std::size_t i = 0; i < 3; ++i) {
      Finding& finding = findings[triple[i]];
      if (p_value < finding.p_value)
        finding = {explained.share, p_value, static_cast<std::int32_t>(triple[(i + 1) % 3])};
    }
  }
  return findings;
}

}  // namespace winze
