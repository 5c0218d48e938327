#pragma once

#include <optional>

#include "winze/explain/importance.h"
#include "winze/report/density.h"
#include "winze/report/html.h"

// Inline SVG that stretches with the page while its text keeps its size. Names stay outside it, where they can wrap.
namespace winze {

enum class Colour { rise = 0, fall = 1, neutral = 7 };

struct Bar {
  Html label;
  std::string amount;
  double end = 0;
  double start = 0;
  double low = missing;  // an interval, drawn over the bar
  double high = missing;
  std::optional<Colour> colour = {};  // by its direction, unless given
};

// In a waterfall each bar starts where the one above it ended, and the scale need not hold zero.
enum class BarLayout { from_zero, waterfall };

Html bar_chart(std::span<const Bar> bars, BarLayout layout = BarLayout::from_zero);

// The most important parts, with a line on how many more there are.
Html importance_chart(const Importance& importance);

Html legend(std::span<const std::string> names);

Html density_chart(const BinnedDensity& density, std::string_view description);

struct LineChart {
  std::string x_title;
  std::string y_title;
  std::vector<double> x;
  std::vector<std::vector<double>> lines;  // each as long as x; lines past the named ones are grey
  std::vector<std::string> names = {};
  bool logarithmic_x = false;  // then points at zero are left out
  double chosen_x = missing;   // marked by a dashed line
};

Html line_chart(const LineChart& chart);

}  // namespace winze
