#include "winze/report/ranking_text.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/format/json_writer.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

std::string figure_text(double value) { return std::isnan(value) ? "-" : fmt::format("{:.4g}", value); }

std::string p_text(double p_value) { return p_value < 1e-300 ? "<1e-300" : fmt::format("{:.2g}", p_value); }

std::string partner_of(const Ranking& ranking, std::size_t column) {
  return ranking.partners[column] < 0 ? "" : ranking.names[ranking.partners[column]];
}

std::string columns_text(const Ranking& ranking, std::span<const std::size_t> columns) {
  std::vector<std::vector<std::string>> rows{{"#", "column", "score"}};
  for (const Figures& figures : ranking.details) rows[0].push_back(printable(figures.name));
  if (!ranking.p_values.empty()) rows[0].insert(rows[0].end(), {"p", "adjusted"});
  std::string alignment = "><" + std::string(rows[0].size() - 2, '>');
  const bool paired = std::any_of(columns.begin(), columns.end(),
                                  [&](std::size_t j) { return !ranking.partners.empty() && ranking.partners[j] >= 0; });
  if (paired) {
    rows[0].emplace_back("partner");
    alignment += '<';
  }
  for (const std::size_t j : columns) {
    std::vector<std::string> row{with_commas(rows.size()), printable(ranking.names[j]), figure_text(ranking.scores[j])};
    for (const Figures& figures : ranking.details) row.push_back(figure_text(figures.values[j]));
    if (!ranking.p_values.empty()) row.insert(row.end(), {p_text(ranking.p_values[j]), p_text(ranking.adjusted[j])});
    if (paired) row.push_back(printable(partner_of(ranking, j)));
    rows.push_back(std::move(row));
  }
  return fmt::format("Score: {}.\n{}", ranking.measure, aligned_text(rows, alignment));
}

std::string combinations_text(const Ranking& ranking) {
  constexpr std::size_t most = 20;
  std::vector<std::string> parts;
  for (const std::size_t j : ranking.only_in_combination) {
    if (parts.size() == most) break;
    parts.push_back(printable(fmt::format("{} (with {})", ranking.names[j], partner_of(ranking, j))));
  }
  if (ranking.only_in_combination.size() > most)
    parts.push_back(with_commas(ranking.only_in_combination.size() - most) + " more");
  return parts.empty() ? "" : fmt::format("These matter only in combination: {}.\n", join(parts, ", "));
}

std::vector<std::string> names_of(const Ranking& ranking, std::span<const std::size_t> columns) {
  std::vector<std::string> names;
  for (const std::size_t j : columns) names.push_back(ranking.names[j]);
  return names;
}

void write_column(JsonWriter& out, const Ranking& ranking, std::size_t j) {
  out.field("name", ranking.names[j]);
  out.field("score", ranking.scores[j]);
  if (!ranking.p_values.empty()) {
    out.field("p_value", ranking.p_values[j]);
    out.field("adjusted_p_value", ranking.adjusted[j]);
  }
  for (const Figures& figures : ranking.details) out.field(figures.name, figures.values[j]);
  if (!ranking.partners.empty() && ranking.partners[j] >= 0) out.field("partner", partner_of(ranking, j));
}

void write_ranking(JsonWriter& out, const Ranking& ranking) {
  out.field("method", ranking.method);
  out.field("measure", ranking.measure);
  out.key("columns").array([&] {
    for (const std::size_t j : ranking.order) out.object([&] { write_column(out, ranking, j); });
  });
  if (!ranking.partners.empty()) out.field("only_in_combination", names_of(ranking, ranking.only_in_combination));
  if (ranking.joint_divergence) out.field("joint_divergence", *ranking.joint_divergence);
  if (!ranking.path) return;
  out.key("path").array([&, &path = *ranking.path] {
    for (std::size_t step = 0; step < path.alphas.size(); ++step) {
      out.object([&] {
        out.field("alpha", path.alphas[step]);
        out.field("loss", path.losses[step]);
        out.field("columns", names_of(ranking, path.columns_at(step)));
      });
    }
  });
}

}  // namespace

std::string ranking_text(const Ranking& ranking, std::size_t most) {
  const std::size_t shown = std::min(most, ranking.order.size());
  std::string text = columns_text(ranking, std::span(ranking.order).first(shown));
  if (shown < ranking.order.size())
    text += fmt::format("... and {}.\n", counted(ranking.order.size() - shown, "more column"));
  if (ranking.joint_divergence)
    text += fmt::format("All the columns together: {}.\n", figure_text(*ranking.joint_divergence));
  return text + combinations_text(ranking);
}

std::string selection_text(const Selection& selection) {
  const Ranking& ranking = selection.ranking;
  std::string text =
      fmt::format("Kept {} of {}: {}.\n", selection.kept.empty() ? "none" : with_commas(selection.kept.size()),
                  counted(ranking.names.size(), "column"), selection.rule);
  if (!selection.kept.empty()) text += columns_text(ranking, selection.kept) + combinations_text(ranking);
  if (selection.metric.empty()) return text;
  const double last = selection.steps.empty() ? selection.first_value : selection.steps.back().value;
  return text + fmt::format("Cross-validated {}: {} -> {}. The same folds chose the columns, so this flatters them.\n",
                            selection.metric, figure_text(selection.first_value), figure_text(last));
}

std::string ranking_json(const Ranking& ranking) {
  JsonWriter out;
  out.object([&] { write_ranking(out, ranking); });
  return std::move(out).text();
}

std::string selection_json(const Selection& selection) {
  JsonWriter out;
  out.object([&] {
    out.field("kept", names_of(selection.ranking, selection.kept));
    out.field("rule", selection.rule);
    write_ranking(out, selection.ranking);
    if (selection.metric.empty()) return;
    out.field("metric", selection.metric);
    out.field("first_value", selection.first_value);
    out.key("steps").array([&] {
      for (const GreedyStep& step : selection.steps) {
        out.object([&] {
          out.field("column", selection.ranking.names[step.column]);
          out.field("value", step.value);
        });
      }
    });
  });
  return std::move(out).text();
}

}  // namespace winze
