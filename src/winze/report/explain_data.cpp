#include "winze/base/sort.h"
#include "winze/format/json_writer.h"
#include "winze/report/explain_text.h"

namespace winze {
namespace {

void write_importance(JsonWriter& out, const Importance& importance) {
  out.field("measure", importance.measure);
  out.key("importance").array([&] {
    for (const std::size_t part : highest_first(importance.values)) {
      out.object([&] {
        out.field("name", importance.names[part]);
        out.field("value", importance.values[part]);
        if (importance.low.empty()) return;
        out.field("low", importance.low[part]);
        out.field("high", importance.high[part]);
        out.field("repeats", importance.repeats.row(part));
      });
    }
  });
}

// With one score each value is a number, and with more a list.
void write_shap_row(JsonWriter& out, const ShapValues& shap) {
  const std::size_t scores = shap.base.size();
  out.field("names", shap.names);
  if (scores == 1) {
    out.field("base_value", shap.base[0]);
    out.field("values", shap.values.row(0));
    return;
  }
  out.field("base_value", shap.base);
  out.key("values").array([&] {
    for (std::size_t j = 0; j < shap.names.size(); ++j) out.value(shap.values.row(0).subspan(j * scores, scores));
  });
}

void write_lime_row(JsonWriter& out, const TargetSpec& target, const Lime& lime, const LimeExplanation& row) {
  if (target.is_classification()) out.field("label", target.classes[row.output]);
  out.field("prediction", row.prediction);
  out.field("intercept", row.intercept);
  out.field("local_prediction", row.local_prediction);
  out.field("score", row.score);
  out.key("terms").array([&] {
    for (const LimeTerm& term : row.terms) {
      out.object([&] {
        out.field("name", lime.names[term.part]);
        out.field("description", lime.description(term));
        out.field("weight", term.weight);
        out.field("is_slope", term.is_slope);
      });
    }
  });
}

void write_view(JsonWriter& out, const Explanation& explanation, const ExplanationView& view) {
  if (view.shap && explanation.rows == 1) {
    out.field("row", explanation.row_number(0));
    write_shap_row(out, *view.shap);
  } else if (view.lime) {
    out.key("explanations").array([&] {
      for (std::size_t row = 0; row < view.lime->rows.size(); ++row) {
        out.object([&] {
          out.field("row", explanation.row_number(row));
          write_lime_row(out, explanation.target, *view.lime, view.lime->rows[row]);
        });
      }
    });
  } else {
    write_importance(out, view.importance);
  }
}

void write_suspects(JsonWriter& out, const TargetSpec& target, const RowValues& values) {
  const auto write_target = [&](std::string_view key, double value) {
    target.is_classification() ? out.field(key, target_text(target, value)) : out.field(key, value);
  };
  out.field("values", values.values);
  out.key("mislabelled").array([&] {
    for (const Row row : values.suspects) {
      out.object([&] {
        out.field("row", row);
        write_target("given", values.given[row]);
        write_target("predicted", values.predicted[row]);
        out.field("value", values.values[row]);
      });
    }
  });
}

Column texts(std::string name, const std::vector<std::string>& values) {
  std::vector<std::int32_t> codes(values.size());
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<std::int32_t>(i);
  return Column::category(std::move(name), codes, values);
}

Column numbers(std::string name, std::vector<double> values) {
  return {ColumnSpec{std::move(name)}, std::move(values)};
}

Column targets(std::string name, const TargetSpec& target, const std::vector<double>& values) {
  if (!target.is_classification()) return numbers(std::move(name), values);
  std::vector<std::int32_t> codes(values.size());
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = std::isnan(values[i]) ? -1 : static_cast<int>(values[i]);
  return Column::category(std::move(name), codes, target.classes);
}

Table importance_table(const Importance& importance) {
  std::vector<Column> columns{texts("column", importance.names), numbers("importance", importance.values)};
  if (!importance.low.empty()) {
    columns.insert(columns.end(), {numbers("low", importance.low), numbers("high", importance.high)});
  }
  const std::vector<std::size_t> order = highest_first(importance.values);
  return Table(std::move(columns)).take(Rows(order.begin(), order.end()));
}

Table shap_table(const TargetSpec& target, const ShapValues& shap) {
  std::vector<Column> columns;
  for (std::size_t score = 0; score < shap.base.size(); ++score) {
    const std::string ending = shap.base.size() > 1 ? " for " + target.classes[score] : "";
    columns.push_back(numbers("base_value" + ending, std::vector<double>(shap.values.rows, shap.base[score])));
    for (std::size_t j = 0; j < shap.names.size(); ++j) {
      std::vector<double> values(shap.values.rows);
      for (std::size_t row = 0; row < values.size(); ++row) values[row] = shap.at(row, j, score);
      columns.push_back(numbers("shap_" + shap.names[j] + ending, std::move(values)));
    }
  }
  return Table(std::move(columns));
}

Table lime_table(const Explanation& explanation, const Lime& lime) {
  std::vector<double> rows, outputs, weights, predictions, scores;
  std::vector<std::string> names, descriptions;
  for (std::size_t row = 0; row < lime.rows.size(); ++row) {
    const LimeExplanation& own = lime.rows[row];
    const auto add = [&](std::string name, std::string description, double weight) {
      rows.push_back(static_cast<double>(explanation.row_number(row)));
      outputs.push_back(static_cast<double>(own.output));
      names.push_back(std::move(name));
      descriptions.push_back(std::move(description));
      weights.push_back(weight);
      predictions.push_back(own.prediction);
      scores.push_back(own.score);
    };
    add("", "(intercept)", own.intercept);
    for (const LimeTerm& term : own.terms) add(lime.names[term.part], lime.description(term), term.weight);
  }
  const Table table({numbers("row", rows), texts("column", names), texts("description", descriptions),
                     numbers("weight", weights), numbers("prediction", predictions), numbers("score", scores)});
  const TargetSpec& target = explanation.target;
  return target.is_classification() ? table.beside(Table({targets("label", target, outputs)})) : table;
}

Table row_values_table(const TargetSpec& target, const RowValues& values) {
  const Rows rows = all_rows(values.values.size());
  std::vector<double> suspect(rows.size());
  for (const Row row : values.suspects) suspect[row] = 1;
  return Table({numbers("row", {rows.begin(), rows.end()}), numbers("value", values.values),
                targets("given", target, values.given), targets("predicted", target, values.predicted),
                Column(ColumnSpec{"mislabelled", ColumnType::boolean}, std::move(suspect))});
}

}  // namespace

std::string explanation_json(const Explanation& explanation) {
  JsonWriter out;
  out.object([&] {
    out.field("method", explanation.method);
    out.field("target", explanation.target.name);
    if (explanation.target.is_classification()) out.field("classes", explanation.target.classes);
    out.field("rows", explanation.rows);
    if (explanation.row_values) write_suspects(out, explanation.target, *explanation.row_values);
    if (!explanation.views.empty()) write_view(out, explanation, explanation.views[0]);
    if (explanation.views.size() > 1) {
      out.key("by_formula").object([&] { write_view(out, explanation, explanation.views[1]); });
    }
    out.field("leaks", explanation.leaks);
    out.field("notes", explanation.notes);
  });
  return std::move(out).text();
}

Table explanation_table(const Explanation& explanation, std::size_t view) {
  if (explanation.row_values) return row_values_table(explanation.target, *explanation.row_values);
  const ExplanationView& shown = explanation.views.at(view);
  if (shown.shap) return shap_table(explanation.target, *shown.shap);
  return shown.lime ? lime_table(explanation, *shown.lime) : importance_table(shown.importance);
}

}  // namespace winze
