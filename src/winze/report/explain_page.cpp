#include "winze/report/explain_page.h"

#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/report/charts.h"
#include "winze/report/discover_page.h"
#include "winze/report/explain_text.h"
#include "winze/report/page.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

constexpr std::size_t most_lime_rows = 5;
constexpr std::size_t most_suspects = 50;

bool is_waterfall(const Explanation& explanation) { return explanation.rows == 1 && explanation.views[0].shap; }

Html predicted(const Explanation& explanation, const std::string& outcome, double prediction) {
  return explanation.target.is_classification()
             ? markup("gives {} a probability of {}", name_of(outcome), percent(prediction))
             : markup("predicts {} for {}", short_number(prediction), name_of(outcome));
}

Html one_row_finding(const Explanation& explanation, const Html& prediction, const Html& cause, double change) {
  const Html opening = markup("For row {} the model {}", std::to_string(explanation.row_number(0)), prediction);
  if (cause.empty()) return opening + ", and no column moves it.";
  return markup("{}; {} {} it most.", opening, cause, change > 0 ? "raises" : "lowers");
}

Html finding(const Explanation& explanation) {
  if (explanation.row_values) {
    const std::size_t count = explanation.row_values->suspects.size();
    return markup("{} of {} {} probably mislabelled in {}.", count == 0 ? "None" : with_commas(count),
                  counted(explanation.rows, "row"), count <= 1 ? "is" : "are", name_of(explanation.target.name));
  }
  const ExplanationView& view = explanation.views.back();
  if (is_waterfall(explanation)) {
    const Waterfall waterfall = waterfall_of(explanation, explanation.views.size() - 1);
    const Html prediction = predicted(explanation, waterfall.outcome, waterfall.prediction);
    if (waterfall.steps.empty()) return one_row_finding(explanation, prediction, {}, 0);
    const Waterfall::Step& step = waterfall.steps[0];
    return one_row_finding(explanation, prediction, name_of(step.name + " = " + step.value), step.change);
  }
  if (!view.lime) return markup("The model of {} {}.", name_of(explanation.target.name), reliance(view.importance));
  if (view.lime->rows.empty()) return "No row was explained.";
  const LimeExplanation& first = view.lime->rows[0];
  const Html prediction = predicted(explanation, outcome_text(explanation.target, first.output), first.prediction);
  if (first.terms.empty()) return one_row_finding(explanation, prediction, {}, 0);
  const Html cause = (first.terms[0].is_slope ? "a higher " : "") + name_of(view.lime->description(first.terms[0]));
  return one_row_finding(explanation, prediction, cause, first.terms[0].effect);
}

Html waterfall_chart(const Waterfall& waterfall) {
  const auto mark = [](const char* label, double value) {
    return Bar{.label = markup("<b>{}</b>", label),
               .amount = short_number(value),
               .end = value,
               .start = value,
               .colour = Colour::neutral};
  };
  std::vector<Bar> bars{mark("average row", waterfall.base)};
  for (const Waterfall::Step& step : waterfall.steps) {
    const Html label =
        step.name.empty() ? Html(step.value) : markup("{} <small>= {}</small>", name_of(step.name), step.value);
    bars.push_back({label, signed_number(step.change), bars.back().end + step.change, bars.back().end});
  }
  bars.push_back(mark("this row", waterfall.total));
  const std::string quantity = waterfall.quantity.empty() ? "prediction" : waterfall.quantity;
  return bar_chart(bars, BarLayout::waterfall) +
         footnote(
             markup("Each step is a SHAP value. They add up to the {} of {}.", quantity, name_of(waterfall.outcome)));
}

Html lime_chart(const Explanation& explanation, const Lime& lime, std::size_t row) {
  const LimeExplanation& own = lime.rows[row];
  std::vector<Bar> bars;
  for (const LimeTerm& term : own.terms) {
    const Html slope = term.is_slope ? markup(" <small>{} a unit</small>", signed_number(term.weight)) : Html();
    bars.push_back({name_of(lime.description(term)) + slope, signed_number(term.effect), term.effect});
  }
  const Figure numbers[] = {
      {short_number(own.prediction), "model, for " + outcome_text(explanation.target, own.output)},
      {short_number(own.local_prediction), "surrogate"},
      {fmt::format("{:.2f}", own.score), "R² of the surrogate"}};
  return (lime.rows.size() > 1 ? markup("<h3>Row {}</h3>", std::to_string(explanation.row_number(row))) : Html()) +
         figures(numbers) + bar_chart(bars);
}

Html view_chart(const Explanation& explanation, std::size_t v) {
  const ExplanationView& view = explanation.views[v];
  if (is_waterfall(explanation)) return waterfall_chart(waterfall_of(explanation, v));
  if (!view.lime) return importance_chart(view.importance);
  Html charts;
  const std::size_t shown = std::min(view.lime->rows.size(), most_lime_rows);
  for (std::size_t row = 0; row < shown; ++row) charts += lime_chart(explanation, *view.lime, row);
  return charts + footnote(
                      "A bar is what a description adds while it holds or, for a slope, what one standard deviation "
                      "adds. R² is the share of the model's changes near the row that the surrogate follows." +
                      (shown < view.lime->rows.size() ? fmt::format(" The first {} rows are shown.", shown) : ""));
}

Html row_value_sections(const Explanation& explanation, const RowValues& values) {
  const TargetSpec& target = explanation.target;
  const TargetGroups everyone{
      {""}, std::vector<int>(values.values.size()), std::vector<double>(values.values.size(), 1)};
  const char* meaning = target.is_classification()
                            ? "A row's value is the probability given to its label by models that did not see it."
                            : "A row's value is minus the squared error of models that did not see it.";
  std::vector<std::vector<Html>> rows;
  for (const Row row : std::span(values.suspects).first(std::min(values.suspects.size(), most_suspects))) {
    rows.push_back({std::to_string(row), name_of(target_text(target, values.given[row])),
                    name_of(target_text(target, values.predicted[row])), short_number(values.values[row])});
  }
  const std::string headers[] = {"row", "given", "predicted", ">value"};
  const Html table = html_table(headers, rows);
  return section("Values of the rows",
                 markup(R"(<div class="panels"><figure>{}</figure></div>)",
                        density_chart(density_of(Column({"value"}, values.values), everyone), "values of the rows")) +
                     footnote(meaning)) +
         section("Rows to check", table.empty() ? table
                                                : table + footnote(fmt::format("The worst {}, counted from 0.",
                                                                               counted(rows.size(), "row"))));
}

}  // namespace

Html reliance(const Importance& importance) {
  const std::vector<std::size_t> order = highest_first(importance.values);
  std::vector<std::string> names;
  for (const std::size_t part : std::span(order).first(std::min<std::size_t>(order.size(), 3))) {
    const bool is_clear = importance.low.empty() || !(importance.low[part] <= 0);
    if (!is_clear || importance.values[part] <= std::max(0.0, importance.values[order[0]] / 5)) break;
    names.push_back(importance.names[part]);
  }
  return names.empty() ? Html("gains nothing clear from any column") : "relies most on " + names_of(names);
}

Html explanation_sections(const Explanation& explanation) {
  Html body = explanation.row_values ? row_value_sections(explanation, *explanation.row_values) : Html();
  for (std::size_t v = explanation.views.size(); v-- > 0;) {
    const bool is_local = is_waterfall(explanation) || explanation.views[v].lime;
    const std::string title = is_local ? "What moves the prediction" : "Importance";
    const char* ending = v == 1 ? ", by formula" : explanation.views.size() > 1 ? ", by raw column" : "";
    const bool is_shared_out =
        v + 1 < explanation.views.size() && (explanation.views[v].shap || explanation.method == "impurity");
    const Html note = is_shared_out ? footnote("A formula's part is shared equally among its columns.") : Html();
    body += section(title + ending, view_chart(explanation, v) + note);
  }
  for (const std::string& note : explanation.notes) body += footnote(note);
  return body;
}

std::string explain_page(const Explanation& explanation) {
  const std::map<std::string, std::string> titles{{"impurity", "Impurity importance"},
                                                  {"permutation", "Permutation importance"},
                                                  {"shap", "SHAP values"},
                                                  {"lime", "LIME"},
                                                  {"row_values", "Row values"}};
  return page(titles.at(explanation.method) + (explanation.rows > 0 ? " on " + counted(explanation.rows, "row") : ""),
              finding(explanation), leak_warnings(explanation.leaks) + explanation_sections(explanation));
}

}  // namespace winze
