#include "winze/report/selection_page.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/report/charts.h"
#include "winze/report/page.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

constexpr std::size_t most_bars = 40;
constexpr std::size_t named_lines = 7;
constexpr std::size_t most_lines = 60;

Html first_names(const std::vector<std::string>& names, std::span<const std::size_t> order, std::size_t most) {
  std::vector<std::string> first;
  for (const std::size_t column : order.first(std::min(order.size(), most))) first.push_back(names[column]);
  return names_of(first);
}

// With `kept`, other columns are grey.
Html score_chart(const Ranking& ranking, const std::vector<std::size_t>* kept) {
  std::vector<Bar> bars;
  for (const std::size_t column : std::span(ranking.order).first(std::min(ranking.order.size(), most_bars))) {
    const double score = ranking.scores[column];
    Bar bar{name_of(ranking.names[column]), short_number(score), std::isnan(score) ? 0 : score};
    if (!ranking.adjusted.empty() && !std::isnan(ranking.adjusted[column])) {
      const double q = ranking.adjusted[column];
      bar.label += markup(" <small>q {}</small>", q < 0.001 ? "< 0.001" : fmt::format("{:.2g}", q));
    }
    if (kept != nullptr && std::count(kept->begin(), kept->end(), column) == 0) bar.colour = Colour::neutral;
    bars.push_back(std::move(bar));
  }
  std::string note = fmt::format("Bars show the {}; {} is better.", ranking.measure,
                                 ranking.is_signed         ? "further from zero"
                                 : ranking.lower_is_better ? "lower"
                                                           : "higher");
  if (!ranking.adjusted.empty()) note += " q is the false-discovery rate at which a column is just kept.";
  if (kept != nullptr) note += " Grey columns were left out.";
  if (ranking.order.size() > bars.size())
    note += fmt::format(" {} more rank lower.", with_commas(ranking.order.size() - bars.size()));
  return bar_chart(bars) + footnote(note);
}

Html combination_table(const Ranking& ranking) {
  std::vector<std::vector<Html>> rows;
  for (const std::size_t column : ranking.only_in_combination) {
    if (rows.size() == most_bars || ranking.partners[column] < 0) continue;
    rows.push_back({name_of(ranking.names[column]), name_of(ranking.names[ranking.partners[column]])});
  }
  const std::string headers[] = {"column", "its best partner"};
  return html_table(headers, rows);
}

// For each column that enters, its largest standardised weight at each penalty.
Html lasso_chart(const LassoPath& path) {
  const std::span<const std::size_t> shown =
      std::span(path.entry_order).first(std::min(path.entry_order.size(), most_lines));
  LineChart chart{.x_title = "alpha, the penalty: columns enter from the right",
                  .y_title = "standardised weight",
                  .x = path.alphas,
                  .logarithmic_x = true};
  for (const std::size_t column : shown) {
    std::size_t strongest = 0;
    double peak = -1;
    for (std::size_t entry = 0; entry < path.weights.columns; ++entry) {
      const std::size_t term = entry % path.terms.size();
      for (std::size_t step = 0; step < path.alphas.size() && path.term_columns[term] == column; ++step) {
        const double size = std::abs(path.weights(step, entry)) * path.term_spreads[term];
        if (size <= peak) continue;
        peak = size;
        strongest = entry;
      }
    }
    const std::size_t term = strongest % path.terms.size();
    std::vector<double>& line = chart.lines.emplace_back();
    for (std::size_t step = 0; step < path.alphas.size(); ++step) {
      line.push_back(path.weights(step, strongest) * path.term_spreads[term]);
    }
    if (chart.names.size() < named_lines) chart.names.push_back(path.terms[term]);
  }
  return shown.empty() ? Html() : line_chart(chart);
}

Html ranking_sections(const Ranking& ranking, const std::vector<std::size_t>* kept) {
  return section("Scores", score_chart(ranking, kept)) +
         section("Columns that matter only in combination", combination_table(ranking)) +
         section("Lasso path", ranking.path ? lasso_chart(*ranking.path) : Html());
}

Html greedy_steps(const Selection& selection) {
  if (selection.steps.empty()) return {};
  LineChart chart{"steps", selection.metric + ", cross-validated", {0}, {{selection.first_value}}};
  std::vector<std::vector<Html>> rows;
  for (const GreedyStep& step : selection.steps) {
    chart.x.push_back(static_cast<double>(chart.x.size()));
    chart.lines[0].push_back(step.value);
    if (rows.size() == most_bars) continue;
    rows.push_back({std::to_string(rows.size() + 1), name_of(selection.ranking.names[step.column]),
                    fmt::format("{:.4g}", step.value)});
  }
  const std::string headers[] = {"step", selection.ranking.method == "backward" ? "removed" : "added",
                                 ">" + selection.metric};
  return line_chart(chart) + html_table(headers, rows);
}

}  // namespace

std::string ranking_page(const Ranking& ranking, const std::string& target) {
  const auto is_chance = [&](std::size_t column) {
    return !ranking.adjusted.empty() && !(ranking.adjusted[column] <= 0.05);
  };
  std::vector<std::size_t> leaders = ranking.order;
  std::erase_if(leaders, [&](std::size_t column) { return std::isnan(ranking.scores[column]) || is_chance(column); });
  leaders.resize(std::min(leaders.size(), (ranking.names.size() + 1) / 2));
  const Html finding = leaders.empty()
                           ? markup("No column stands out from chance in predicting {}.", name_of(target))
                           : markup("{} rank{} highest for predicting {}.", first_names(ranking.names, leaders, 3),
                                    leaders.size() == 1 ? "s" : "", name_of(target));
  return page(fmt::format("{} ranked by {}", counted(ranking.names.size(), "column"), ranking.method), finding,
              ranking_sections(ranking, nullptr));
}

std::string selection_page(const Selection& selection, const std::string& target) {
  const Ranking& ranking = selection.ranking;
  const std::vector<std::size_t>& kept = selection.kept;
  const Html finding =
      markup("{} of {} {} kept for predicting {}{}{}.", kept.empty() ? "None" : with_commas(kept.size()),
             counted(ranking.names.size(), "column"), kept.size() <= 1 ? "is" : "are", name_of(target),
             kept.empty()       ? ""
             : kept.size() <= 3 ? ": "
                                : ", led by ",
             first_names(ranking.names, kept, 3));
  return page("Selection: " + selection.rule, finding,
              section("Kept", kept.size() > 3 ? paragraph(first_names(ranking.names, kept, kept.size())) : Html()) +
                  section("The search", greedy_steps(selection)) + ranking_sections(ranking, &kept));
}

std::string lasso_page(const LassoPath& path, const std::string& target) {
  const Html finding = path.entry_order.empty() ? markup("No column enters the Lasso for {}.", name_of(target))
                                                : markup("The Lasso for {} takes in {} first.", name_of(target),
                                                         first_names(path.names, path.entry_order, 3));
  return page(fmt::format("Lasso path of {}", counted(path.names.size(), "column")), finding, lasso_chart(path));
}

}  // namespace winze
