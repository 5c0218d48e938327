#include "winze/report/explain_text.h"

#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/metrics/metric.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

constexpr std::size_t most_lines = 30;
constexpr std::size_t most_steps = 12;
constexpr std::size_t most_lime_rows = 5;

using Lines = std::vector<std::vector<std::string>>;

std::string more_text(std::size_t count, std::size_t shown) {
  return count > shown ? fmt::format("... and {} more.\n", with_commas(count - shown)) : "";
}

std::string prediction_text(const TargetSpec& target, const std::string& outcome, double prediction) {
  return target.is_classification()
             ? fmt::format("gives {} a probability of {}", printable(outcome), short_number(prediction))
             : fmt::format("predicts {} for {}", rounded_text(prediction), printable(outcome));
}

std::string importance_text(const Importance& importance) {
  const std::vector<std::size_t> order = highest_first(importance.values);
  Lines lines{{"#", "column", "importance", importance.low.empty() ? "" : "95% interval"}};
  for (const std::size_t part : std::span(order).first(std::min(order.size(), most_lines))) {
    lines.push_back(
        {std::to_string(lines.size()), printable(importance.names[part]), short_number(importance.values[part]),
         importance.low.empty() ? ""
                                : short_number(importance.low[part]) + " to " + short_number(importance.high[part])});
  }
  return aligned_text(lines, "><><") + more_text(order.size(), most_lines);
}

std::string waterfall_text(const Waterfall& waterfall) {
  Lines lines{{"column", "value", "SHAP"}, {"(average)", "", short_number(waterfall.base)}};
  for (const Waterfall::Step& step : waterfall.steps) {
    lines.push_back({printable(step.name), printable(step.value), signed_number(step.change)});
  }
  lines.push_back({"(this row)", "", short_number(waterfall.total)});
  return aligned_text(lines, "<<>");
}

std::string lime_text(const Explanation& explanation, const Lime& lime) {
  std::string text;
  for (std::size_t row = 0; row < std::min(lime.rows.size(), most_lime_rows); ++row) {
    const LimeExplanation& own = lime.rows[row];
    text +=
        fmt::format("Row {}: the model {}; the surrogate gives {}, with R^2 {:.2f}.\n", explanation.row_number(row),
                    prediction_text(explanation.target, outcome_text(explanation.target, own.output), own.prediction),
                    short_number(own.local_prediction), own.score);
    Lines lines{{"part", "weight", ""}};
    for (const LimeTerm& term : own.terms) {
      lines.push_back({printable(lime.description(term)), signed_number(term.weight), term.is_slope ? "per unit" : ""});
    }
    text += own.terms.empty() ? "The prediction does not change around this row.\n" : aligned_text(lines, "<><");
  }
  return text + more_text(lime.rows.size(), most_lime_rows);
}

std::string row_values_text(const Explanation& explanation, const RowValues& values) {
  const std::string text = fmt::format("{} of {} probably mislabelled.\n", with_commas(values.suspects.size()),
                                       counted(explanation.rows, "row"));
  Lines lines{{"row", "given", "predicted", "value"}};
  for (const Row row : std::span(values.suspects).first(std::min(values.suspects.size(), most_lines))) {
    lines.push_back({std::to_string(row), printable(target_text(explanation.target, values.given[row])),
                     printable(target_text(explanation.target, values.predicted[row])),
                     short_number(values.values[row])});
  }
  return values.suspects.empty() ? text
                                 : text + aligned_text(lines, "><<>") + more_text(values.suspects.size(), most_lines);
}

std::string heading(const Explanation& explanation) {
  if (explanation.row_values) return row_values_text(explanation, *explanation.row_values);
  if (explanation.views[0].lime) return "";
  if (explanation.views[0].shap && explanation.rows == 1) {
    const Waterfall waterfall = waterfall_of(explanation, 0);
    return fmt::format("Row {}: the model {}.{}\n", explanation.row_number(0),
                       prediction_text(explanation.target, waterfall.outcome, waterfall.prediction),
                       waterfall.quantity.empty() ? "" : " Values add up to its " + waterfall.quantity + ".");
  }
  return fmt::format("Importance for {}: the {}{}.\n", printable(explanation.target.name),
                     explanation.views[0].importance.measure,
                     explanation.rows > 0 ? ", over " + counted(explanation.rows, "row") : "");
}

}  // namespace

std::string_view view_title(std::size_t view) { return view == 0 ? "By raw column" : "By formula"; }

std::string outcome_text(const TargetSpec& target, std::size_t output) {
  return target.is_classification() ? target.name + " = " + target.classes[output] : target.name;
}

std::string target_text(const TargetSpec& target, double value) {
  return target.is_classification() ? target.classes[static_cast<std::size_t>(value)] : rounded_text(value);
}

Waterfall waterfall_of(const Explanation& explanation, std::size_t view) {
  const Table& inputs = explanation.views[view].inputs;
  const ShapValues& shap = explanation.views[view].shap.value();
  Matrix scores(1, shap.base.size());
  scores.values = shap.base;
  for (std::size_t i = 0; i < shap.values.columns; ++i) scores(0, i % scores.columns) += shap.values(0, i);
  const std::size_t score = scores.columns == 2 ? 1 : predicted_class(scores.values);
  const Matrix prediction = apply_link(explanation.link, scores);
  const std::size_t output = prediction.columns == 2 ? 1 : score;
  const bool has_classes = explanation.target.is_classification();
  const char* quantities[] = {has_classes ? "probability" : "", "log odds", "raw score"};
  Waterfall waterfall{quantities[static_cast<int>(explanation.link)], outcome_text(explanation.target, output),
                      shap.base[score], scores(0, score), prediction(0, output)};

  std::vector<double> changes(shap.names.size());
  for (std::size_t j = 0; j < changes.size(); ++j) changes[j] = shap.at(0, j, score);
  std::vector<std::size_t> order = largest_first(changes);
  std::erase_if(order, [&](std::size_t j) { return changes[j] == 0; });
  const std::size_t shown = order.size() > most_steps + 1 ? most_steps : order.size();
  for (const std::size_t j : std::span(order).first(shown)) {
    const double value = inputs[j][0];
    const std::string text =
        inputs[j].type() == ColumnType::number ? rounded_text(value) : value_text(inputs[j].spec(), value);
    waterfall.steps.push_back({shap.names[j], std::isnan(value) ? "missing" : text, changes[j]});
  }
  if (shown < order.size()) {
    waterfall.steps.push_back({"", fmt::format("{} others", with_commas(order.size() - shown)), 0});
    for (const std::size_t j : std::span(order).subspan(shown)) waterfall.steps.back().change += changes[j];
  }
  return waterfall;
}

std::string explanation_text(const Explanation& explanation) {
  std::string text = heading(explanation);
  for (std::size_t v = 0; v < explanation.views.size(); ++v) {
    const ExplanationView& view = explanation.views[v];
    if (explanation.views.size() > 1) text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", view_title(v));
    if (view.lime) {
      text += lime_text(explanation, *view.lime);
    } else {
      text += view.shap && explanation.rows == 1 ? waterfall_text(waterfall_of(explanation, v))
                                                 : importance_text(view.importance);
    }
  }
  for (const std::string& leak : explanation.leaks) text += "Possible leak: " + printable(leak) + "\n";
  for (const std::string& note : explanation.notes) text += note + "\n";
  return text;
}

}  // namespace winze
