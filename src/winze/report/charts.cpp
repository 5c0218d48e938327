#include "winze/report/charts.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/data/calendar.h"
#include "winze/report/page.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

constexpr std::size_t most_bars = 25;
constexpr auto grey = static_cast<std::size_t>(Colour::neutral);

struct Scale {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }

  // From 0 to 100.
  double place(double value) const {
    return high > low ? 100 * (std::clamp(value, low, high) - low) / (high - low) : 0;
  }
};

struct Tick {
  double value;
  std::string text;
};

std::vector<Tick> ticks_of(const Scale& scale, bool logarithmic, double most) {
  std::vector<Tick> ticks;
  if (!(scale.high > scale.low)) return ticks;
  const double step = std::max(round_step((scale.high - scale.low) / most), logarithmic ? 1.0 : 0.0);
  const double first = std::ceil(scale.low / step);
  for (int i = 0; i <= most && (first + i) * step <= scale.high; ++i) {
    const double value = (first + i) * step;
    const double shown = logarithmic ? std::pow(10, value) : value;
    const bool is_large = std::abs(shown) >= 1e4 && std::abs(shown) < 1e9;
    const bool is_million = std::abs(shown) >= 1e6;
    ticks.push_back({value, is_large ? fmt::format("{:.7g}{}", shown / (is_million ? 1e6 : 1e3), is_million ? "M" : "k")
                                     : fmt::format("{:.7g}", shown + 0.0)});
  }
  return ticks;
}

Html bottom_axis(const Scale& scale, std::span<const Tick> ticks) {
  Html axis = markup(R"(<line class="zero" x1="0" x2="100%" y1="100%" y2="100%"/>)");
  for (const Tick& tick : ticks) {
    const double x = scale.place(tick.value);
    const char* anchor = x < 6 ? "start" : x > 94 ? "end" : "middle";
    axis += markup(R"(<text x="{}%" y="100%" dy="17" text-anchor="{}">{}</text>)", x, anchor, tick.text);
  }
  return axis;
}

// Paths in a square of 100 by 100, pulled to fill the chart.
Html stretched(const Html& paths) {
  return markup(R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">{}</svg>)", paths);
}

Html bar_picture(const Bar& bar, const Scale& scale, BarLayout layout) {
  const Colour colour = bar.colour.value_or(bar.end < bar.start ? Colour::fall : Colour::rise);
  const double from = scale.place(std::min(bar.start, bar.end));
  const double to = scale.place(std::max(bar.start, bar.end));
  Html picture = markup(R"(<rect class="c{}" x="{}%" width="{}%" y="2" height="14" rx="2"/>)",
                        static_cast<double>(colour), from, std::max(to - from, 0.3));
  const double start = scale.place(bar.start);
  if (layout == BarLayout::waterfall && bar.start == bar.end) {
    picture = markup(R"(<circle class="c{}" cx="{}%" cy="9" r="5"/>)", static_cast<double>(colour), start);
  } else if (layout == BarLayout::waterfall || scale.low < 0) {
    picture += markup(R"(<line class="zero" x1="{}%" x2="{}%" y1="{}" y2="{}"/>)", start, start,
                      layout == BarLayout::waterfall ? -12.0 : -6.0, layout == BarLayout::waterfall ? 16.0 : 24.0);
  }
  if (std::isfinite(bar.low) && std::isfinite(bar.high)) {
    const double low = scale.place(bar.low);
    const double high = scale.place(bar.high);
    picture += markup(R"(<line class="whisker" x1="{}%" x2="{}%" y1="9" y2="9"/>)", low, high);
    for (const double x : {low, high}) {
      picture += markup(R"(<line class="whisker" x1="{}%" x2="{}%" y1="5" y2="13"/>)", x, x);
    }
  }
  return markup(R"(<svg height="18" aria-hidden="true">{}</svg>)", picture);
}

std::vector<Tick> density_ticks(const BinnedDensity& density, const Scale& scale) {
  switch (density.type) {
    case ColumnType::category:
      return {{0, "commonest"}, {1, "others"}};
    case ColumnType::boolean:
      return {{0, "false"}, {1, scale.high > 1 ? "true" : ""}};
    case ColumnType::date:
      return {{scale.low, iso_date(scale.low).substr(0, 7)}, {scale.high, iso_date(scale.high).substr(0, 7)}};
    case ColumnType::number:
      break;
  }
  return ticks_of(scale, density.logarithmic, 4);
}

}  // namespace

Html bar_chart(std::span<const Bar> bars, BarLayout layout) {
  Scale scale;
  for (const Bar& bar : bars) {
    for (const double value : {bar.start, bar.end, bar.low, bar.high}) scale.include(value);
  }
  Html rows;
  for (const Bar& bar : bars) {
    rows += markup("\n<div class=\"label\">{}</div>{}<div class=\"amount\">{}</div>", bar.label,
                   bar_picture(bar, scale, layout), bar.amount);
  }
  return rows.empty() ? rows : markup(R"(<div class="bars">{}</div>)", rows);
}

Html importance_chart(const Importance& importance) {
  const std::vector<std::size_t> order = highest_first(importance.values);
  std::vector<Bar> bars;
  for (const std::size_t part : std::span(order).first(std::min(order.size(), most_bars))) {
    bars.push_back({name_of(importance.names[part]), short_number(importance.values[part]), importance.values[part]});
    if (importance.low.empty()) continue;
    bars.back().low = importance.low[part];
    bars.back().high = importance.high[part];
  }
  std::string note = fmt::format("Bars show the {}.", importance.measure);
  if (!importance.low.empty()) note += " Whiskers are 95% intervals.";
  if (order.size() > bars.size()) note += fmt::format(" {} more rank lower.", with_commas(order.size() - bars.size()));
  return bar_chart(bars) + footnote(note);
}

Html legend(std::span<const std::string> names) {
  Html entries;
  for (std::size_t i = 0; i < names.size(); ++i) {
    entries += markup(R"(<span><i class="c{}"></i>{}</span>)", static_cast<double>(i), name_of(names[i]));
  }
  return entries.empty() ? entries : markup(R"(<div class="legend">{}</div>)", entries);
}

Html density_chart(const BinnedDensity& density, std::string_view description) {
  const Matrix& shares = density.shares;
  Scale heights{0, 0};
  for (const double share : shares.values) heights.include(share);
  Html areas;
  for (std::size_t group = 0; group < shares.rows; ++group) {
    Html outline;
    for (std::size_t bin = 0; bin < shares.columns; ++bin) {
      outline += markup("V{}H{}", 100 - heights.place(shares(group, bin)), 100.0 * (bin + 1) / shares.columns);
    }
    areas += markup(R"(<path class="area c{}" d="M0 100{}V100"/>)", static_cast<double>(group), outline);
  }
  const Scale scale{density.low, density.high};
  return markup(R"(<svg height="96" role="img" aria-label="{}">{}{}</svg>)", description, stretched(areas),
                bottom_axis(scale, areas.empty() ? std::vector<Tick>{} : density_ticks(density, scale)));
}

Html line_chart(const LineChart& chart) {
  const auto scaled = [&](double x) { return chart.logarithmic_x ? std::log10(x) : x; };
  Scale across;
  Scale up;
  for (std::size_t i = 0; i < chart.x.size(); ++i) {
    if (!std::isfinite(scaled(chart.x[i]))) continue;
    across.include(scaled(chart.x[i]));
    for (const std::vector<double>& line : chart.lines) up.include(line[i]);
  }
  if (!(across.high > across.low)) return {};
  Html grid;
  for (const Tick& tick : ticks_of(up, false, 6)) {
    const double y = 100 - up.place(tick.value);
    grid += markup(R"(<line class="rule" x1="0" x2="100%" y1="{}%" y2="{}%"/>)", y, y);
    grid += markup(R"(<text x="-8" y="{}%" dy="4" text-anchor="end">{}</text>)", y, tick.text);
  }
  Html paths;
  for (std::size_t line = chart.lines.size(); line-- > 0;) {
    Html points;
    double last_x = missing;
    for (std::size_t i = 0; i < chart.x.size(); ++i) {
      if (!std::isfinite(scaled(chart.x[i])) || !std::isfinite(chart.lines[line][i])) continue;
      const double x = across.place(scaled(chart.x[i]));
      if (std::abs(x - last_x) < 0.1) continue;  // closer than a pixel
      points += markup("{}{} {}", points.empty() ? "M" : "L", x, 100 - up.place(chart.lines[line][i]));
      last_x = x;
    }
    const bool is_faint = !chart.names.empty() && line >= chart.names.size();
    paths += markup(R"(<path class="c{}" opacity="{}" d="{}"/>)", static_cast<double>(is_faint ? grey : line),
                    is_faint ? 0.4 : 1.0, points);
  }
  const bool counts =
      !chart.logarithmic_x && std::all_of(chart.x.begin(), chart.x.end(), [](double x) { return x == std::floor(x); });
  Html marks =
      bottom_axis(across, ticks_of(across, chart.logarithmic_x, counts ? std::min(6.0, across.high - across.low) : 6));
  if (std::isfinite(scaled(chart.chosen_x))) {
    const double x = across.place(scaled(chart.chosen_x));
    marks += markup(R"(<line class="chosen" x1="{}%" x2="{}%" y1="0" y2="100%"/>)", x, x);
  }
  return markup(
      R"(<figure>{}<small>{}</small><div class="plot"><svg height="220" role="img" aria-label="{} against {}">)"
      R"({}{}{}</svg></div><div class="axis">{}</div></figure>)",
      legend(chart.names), chart.y_title, chart.y_title, chart.x_title, grid, stretched(paths), marks, chart.x_title);
}

}  // namespace winze
