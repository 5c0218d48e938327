#include "winze/kernels/pair_screen.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "each_target.h"
#include "winze/base/random.h"
#include "winze/kernels/arithmetic.h"

namespace winze {
namespace {

using Scores = std::array<float, tile_width>;

struct Sample {
  explicit Sample(std::size_t rows) {
    Random random{rows, "pair screen"};
    const auto draw = [&] { return random.below(20) == 0 ? NAN : static_cast<float>(std::round(4 * random.normal())); };
    std::generate_n(std::back_inserter(single), rows, draw);
    std::generate_n(std::back_inserter(tile), rows * tile_width, draw);
    for (std::size_t row = 0; row < rows; ++row) {
      gradients.push_back(static_cast<int>(random.below(255)) - largest_screen_gradient);
      hessians.push_back(1 + static_cast<int>(random.below(largest_screen_hessian)));
      packed.push_back(pack_gradient(gradients.back(), hessians.back()));
    }
  }

  Scores score(const std::vector<PairStep>& formula) const {
    const std::array singles{single.data()};
    const std::array tiles{tile.data()};
    Scores scores{};
    std::vector<float> scratch;
    score_tile(formula, {singles, tiles, packed}, scores, scratch);
    return scores;
  }

  double plain_score(std::size_t lane, const std::function<float(float, float)>& candidate) const {
    std::vector<float> values;
    for (std::size_t row = 0; row < single.size(); ++row)
      values.push_back(candidate(single[row], tile[row * tile_width + lane]));
    std::vector<float> first(values.begin(), values.begin() + cut_rows);
    std::replace_if(
        first.begin(), first.end(), [](float value) { return std::isnan(value); }, INFINITY);
    std::sort(first.begin(), first.end());
    std::array<double, 8> g{};
    std::array<double, 8> h{};
    double mean = 0;
    double total = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      std::size_t bin = 0;
      while (bin < 7 && !(bin % 2 == 0 ? values[row] < first[4 * bin + 3] : values[row] <= first[4 * bin + 3])) ++bin;
      g[bin] += gradients[row];
      h[bin] += hessians[row];
      mean += gradients[row];
      total += hessians[row];
    }
    double sum = 0;
    for (std::size_t bin = 0; bin < 8; ++bin) sum += std::pow(g[bin] - mean / total * h[bin], 2) / (h[bin] + 60);
    return sum;
  }

  std::vector<float> single;
  std::vector<float> tile;
  std::vector<int> gradients;
  std::vector<int> hessians;
  std::vector<std::int32_t> packed;
};

void check_form(const std::vector<PairStep>& formula, const std::function<float(float, float)>& candidate) {
  for (const std::size_t rows : {cut_rows, std::size_t{2'500}}) {
    const Sample sample(rows);
    const Scores best_target = sample.score(formula);
    for (std::size_t lane = 0; lane < tile_width; ++lane) {
      const double plain = sample.plain_score(lane, candidate);
      EXPECT_NEAR(best_target[lane], plain, 1e-4 * plain + 1e-3) << rows << " rows, lane " << lane;
    }
    for_each_target([&] { EXPECT_EQ(sample.score(formula), best_target); });
  }
}

constexpr PairStep a{Op::column, false};
constexpr PairStep b{Op::column, true};

TEST(PairScreen, OneOperatorMatchesAPlainLoopOnEveryTarget) {
  check_form({a, b, {Op::subtract}}, std::minus<>());
  check_form({a, b, {Op::multiply}}, std::multiplies<>());
  check_form({a, b, {Op::divide}}, std::divides<>());
  check_form({a, b, {Op::min}}, [](float x, float y) { return std::isnan(x + y) ? NAN : std::min(x, y); });
}

TEST(PairScreen, TemplateMatchesAPlainLoopOnEveryTarget) {
  check_form({a, b, {Op::subtract}, {Op::abs}, b, {Op::constant, false, 0, 0.5F}, {Op::add}, {Op::divide}},
             [](float x, float y) { return std::abs(x - y) / (y + 0.5F); });
}

TEST(PairScreen, PackedSumsHoldTheLargestGradients) {
  Sample sample(5'000);
  std::fill(sample.single.begin(), sample.single.end(), 1.0F);
  std::fill(sample.tile.begin(), sample.tile.end(), 1.0F);
  for (const int gradient : {-largest_screen_gradient, largest_screen_gradient}) {
    std::fill(sample.packed.begin(), sample.packed.end(), pack_gradient(gradient, largest_screen_hessian));
    EXPECT_NEAR(sample.score({a, b, {Op::add}})[0], 0, 1e-3);
  }
}

TEST(Arithmetic, UndefinedResultsAreMissingOnEveryTarget) {
  const std::vector<double> special{0, -0.0, 1, -2.5, 1e308, 5e-324, NAN, 0.5, 2};
  std::vector<double> left;
  std::vector<double> right;
  for (const double x : special) {
    left.insert(left.end(), special.size(), x);
    right.insert(right.end(), special.begin(), special.end());
  }
  const auto check = [&](Op op, double (*plain)(double, double), bool reads_right = true) {
    std::vector<double> out(left.size());
    apply_op(op, left.data(), right.data(), out);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const bool has_gap = op != Op::fill && (std::isnan(left[i]) || (reads_right && std::isnan(right[i])));
      const double wanted = has_gap ? NAN : plain(left[i], right[i]);
      EXPECT_TRUE(std::isfinite(wanted) ? out[i] == wanted : std::isnan(out[i]))
          << "operator " << static_cast<int>(op) << " of " << left[i] << ", " << right[i] << " gave " << out[i];
    }
  };
  for_each_target([&] {
    check(Op::add, [](double x, double y) { return x + y; });
    check(Op::multiply, [](double x, double y) { return x * y; });
    check(Op::divide, [](double x, double y) { return x / y; });
    check(Op::power, [](double x, double y) { return std::pow(x, y); });
    check(Op::max, [](double x, double y) { return std::max(x, y); });
    check(Op::fill, [](double x, double y) { return std::isnan(x) ? y : x; });
    check(
        Op::sqrt, [](double x, double) { return std::sqrt(x); }, false);
    check(
        Op::log, [](double x, double) { return std::log(x); }, false);
    check(
        Op::floor, [](double x, double) { return std::floor(x); }, false);
  });
}

}  // namespace
}  // namespace winze
