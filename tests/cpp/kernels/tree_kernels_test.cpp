#include <algorithm>
#include <numeric>

#include "each_target.h"
#include "winze/base/random.h"
#include "winze/data/column.h"
#include "winze/kernels/cuts.h"
#include "winze/kernels/edge_search.h"
#include "winze/kernels/histogram.h"
#include "winze/kernels/losses.h"
#include "winze/kernels/partition.h"

namespace winze {
namespace {

TEST(EdgeSearch, CountsTheEdgesBelowEachValue) {
  for (const int count : {0, 1, 15, 16, 17, 254, 255, 256, 4'100}) {
    std::vector<double> edges(count);
    std::iota(edges.begin(), edges.end(), -3);
    std::vector<double> values{missing, -1e308, 1e308};
    for (int half = -10; half < 2 * count; ++half) values.push_back(half / 2.0);
    std::vector<std::uint32_t> plain{0};
    for (const double value : std::span(values).subspan(1)) {
      plain.push_back(1 + (std::lower_bound(edges.begin(), edges.end(), value) - edges.begin()));
    }
    for_each_target([&] {
      std::vector<std::uint32_t> places(values.size());
      EdgeSearch(edges).find(values, places.data());
      EXPECT_EQ(places, plain) << count;
    });
  }
}

TEST(Partition, KeepsTheOrderOnBothSides) {
  Random random{1, "deal"};
  for (const std::size_t count : {1, 16, 77}) {
    std::vector<std::int32_t> keys(count);
    std::array<Rows, 2> plain;
    for (Row row = 0; row < count; ++row) {
      keys[row] = static_cast<std::int32_t>(random.below(6));
      plain[keys[row] >= 1 && keys[row] <= 3 ? 0 : 1].push_back(row);
    }
    for_each_target([&] {
      Rows rows = all_rows(count);
      Rows right(count);
      rows.resize(deal_rows(rows, keys.data(), 1, 3, rows.data(), right.data()));
      right.resize(count - rows.size());
      EXPECT_EQ((std::array{rows, right}), plain);
    });
  }
}

TEST(Losses, MatchTheCLibrary) {
  constexpr std::size_t rows = 43;
  Random random{1, "losses"};
  for (const std::size_t width : {1, 3}) {
    std::vector<double> scores(rows * width);
    std::vector<double> y(rows);
    for (double& score : scores) score = 20 * random.normal();
    for (double& label : y) label = static_cast<double>(random.below(std::max<std::size_t>(width, 2)));
    for_each_target([&] {
      std::vector<double> shares(scores.size());
      std::vector<double> losses(rows);
      to_probabilities({scores.data(), rows, width, rows}, shares.data());
      log_losses({scores.data(), rows, width, rows}, y.data(), losses.data());
      for (std::size_t row = 0; row < rows; ++row) {
        std::vector<double> terms(width == 1 ? 1 : 0, 1.0);
        for (std::size_t k = 0; k < width; ++k) terms.push_back(std::exp(scores[k * rows + row]));
        const double sum = std::accumulate(terms.begin(), terms.end(), 0.0);
        EXPECT_NEAR(shares[(width - 1) * rows + row] / (terms.back() / sum), 1, 1e-13);
        EXPECT_NEAR(losses[row], -std::log(terms[static_cast<std::size_t>(y[row])] / sum), 1e-12);
      }
    });
  }
}

// With 4 count bits every side of a cut overflows its count, and the hessian must vouch for it.
TEST(Histogram, FindsThePlainLoopsCut) {
  constexpr std::size_t rows = 203;
  constexpr std::size_t bins = 9;
  constexpr int least = 12;
  Random random{1, "histogram"};
  std::vector<double> gradients(rows);
  for (double& gradient : gradients) gradient = std::round(100 * random.normal());
  const std::vector<double> hessians(rows, 3);
  std::vector<std::vector<std::uint8_t>> columns(13, std::vector<std::uint8_t>(rows));
  std::vector<const std::uint8_t*> codes;
  PanelCuts plain{};
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::uint8_t& bin : columns[j]) bin = static_cast<std::uint8_t>(random.below(bins));
    codes.push_back(columns[j].data());
    double best = 0;
    for (const int sign : {1, -1}) {
      for (int last = 1; last < static_cast<int>(bins); ++last) {
        std::array<double, 2> sums{};
        std::array<double, 2> counts{};
        for (std::size_t row = 0; row < rows; ++row) {
          const int side = (columns[j][row] == 0 ? sign > 0 : columns[j][row] > last) ? 1 : 0;
          sums[side] += gradients[row];
          ++counts[side];
        }
        const double rise = sums[0] * sums[0] / (3 * counts[0] + 2) + sums[1] * sums[1] / (3 * counts[1] + 2);
        if (std::min(counts[0], counts[1]) < least || rise <= best) continue;
        best = rise;
        plain.last_left[j] = sign * last;
      }
    }
  }
  for (const int count_bits : {4, 14}) {
    for_each_target([&] {
      std::vector<Cell> cells(rows);
      std::vector<Cell> panel(bins * panel_width);
      const CellLayout layout{count_bits};
      pack_cells({layout, 1, 1, 1}, gradients.data(), hessians.data(), nullptr, nullptr, rows, cells.data());
      add_to_panel(codes, 1, all_rows(rows), cells.data(), panel.data());
      const Cell total = std::accumulate(cells.begin(), cells.end(), Cell{0});
      EXPECT_EQ(layout.gradient(total), std::accumulate(gradients.begin(), gradients.end(), 0.0));
      EXPECT_EQ(layout.count(total), rows % (1 << count_bits));
      const CutRules rules{layout, least, 3 * least, 1, 2, count_bits == 4};
      const PanelCuts cuts = best_cuts(panel.data(), codes.size(), bins, true, total, rules);
      for (std::size_t j = 0; j < codes.size(); ++j) EXPECT_EQ(cuts.last_left[j], plain.last_left[j]) << j;
    });
  }
}

// Weight times impurity, from each class's weight or from the weight and the sum of values.
double remaining(Measure measure, const std::array<double, 3>& classes, double value) {
  const double weight = classes[0] + classes[1] + classes[2];
  if (measure == Measure::squared_error) return -value * value / weight;
  double sum = 0;
  for (const double part : classes) {
    if (part > 0) sum += measure == Measure::gini ? part * (1 - part / weight) : -part * std::log(part / weight);
  }
  return sum;
}

TEST(Cuts, EveryMethodFindsThePlainLoopsCut) {
  Random random{2, "cuts"};
  for (const Measure measure : {Measure::squared_error, Measure::gini, Measure::entropy}) {
    for (const auto& [count, range] : {std::pair(7, 900), {32, 20}, {50, 9'000}, {700, 60'000}, {700, 5}}) {
      std::vector<Amount> amounts(count);
      std::vector<std::int32_t> keys(count + few_rows);
      std::vector<ClassRun> runs(3);
      Amount total;
      for (int i = 0; i < count; ++i) {
        amounts[i] = {1.0 + random.below(1'000), random.below(2'000) - 1'000.0};
        keys[i] = i % 6 == 5 ? 0 : static_cast<std::int32_t>(1 + random.below(range));
        runs[3 * i / count] = {i + std::size_t{1}, runs[3 * i / count].weight + amounts[i].weight};
        total = {total.weight + amounts[i].weight, total.value + amounts[i].value};
      }
      std::pair best{1e300, 0};
      for (int cut = 0; cut < count; ++cut) {
        std::array<std::array<double, 3>, 2> classes{};
        std::array<double, 2> values{};
        for (int i = 0; i < count; ++i) {
          const int side = keys[i] == 0 || keys[i] > keys[cut] ? 1 : 0;
          classes[side][3 * i / count] += amounts[i].weight;
          values[side] += amounts[i].value;
        }
        if (keys[cut] == 0) continue;
        best = std::min(
            best, {remaining(measure, classes[0], values[0]) + remaining(measure, classes[1], values[1]), keys[cut]});
      }
      if (measure == Measure::squared_error) runs.clear();
      const NodeRows node{measure, amounts, runs, total, 1, 0, 0, nullptr};
      for_each_target([&] {
        CutScratch scratch;
        const Cut found = cut_many_rows(node, keys.data(), false, 0, scratch);
        EXPECT_EQ(found.last_left, best.second);
        NodeRows swept = node;
        swept.has_exact_squares = true;
        EXPECT_EQ(cut_many_rows(swept, keys.data(), false, 0, scratch).merit, found.merit);
        if (amounts.size() > few_rows) return;
        std::vector<std::int64_t> few(few_rows * few_orderings);
        for (std::size_t i = 0; i < amounts.size(); ++i) few[i * few_orderings] = keys[i] == 0 ? key_past_all : keys[i];
        Cut among_few{};
        cut_few_rows(node, few.data(), {&among_few, 1});
        EXPECT_EQ(std::tie(among_few.last_left, among_few.merit), std::tie(found.last_left, found.merit));
      });
    }
  }
}

}  // namespace
}  // namespace winze
