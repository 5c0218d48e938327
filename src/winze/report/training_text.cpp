#include "winze/report/training_text.h"

#include "winze/base/statistics.h"
#include "winze/base/text.h"
#include "winze/format/saved_file.h"
#include "winze/model/prediction_names.h"
#include "winze/report/condition_text.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

using Cells = std::vector<std::vector<std::string>>;

std::string score_text(double value) {
  if (std::isnan(value)) return "undefined";
  if (std::abs(value) < 0.01) return short_number(value);
  return std::abs(value) < 100 ? fmt::format("{:.4f}", value) : rounded_text(value);
}

std::string figure_text(const std::string& name, double value, const TargetSpec& target) {
  if (name == "oob_score") {
    return fmt::format("Out-of-bag {}: {}.\n", target.is_classification() ? "accuracy" : "R2", score_text(value));
  }
  if (name == "ccp_alpha" && value > 0) return fmt::format("Pruned at ccp_alpha {}.\n", rounded_text(value));
  return name == "converged" && value == 0 ? "The solver stopped at max_iter before it converged.\n" : "";
}

std::string classes_text(const Evaluation& evaluation) {
  constexpr std::size_t most_shown = 25;
  const std::vector<std::string>& classes = evaluation.target.classes;
  if (classes.empty()) return "";
  const auto is_by_class = [](const Score& score) {
    return score.metric >= Metric::roc_auc && score.metric <= Metric::f1;
  };
  std::string text;
  if (std::any_of(evaluation.scores.begin(), evaluation.scores.end(), is_by_class)) {
    text = evaluation.positive
               ? fmt::format("The positive class is \"{}\".\n", printable(classes[*evaluation.positive]))
               : "Precision, recall, F1 and the ranking scores are means over the classes.\n";
  }
  if (classes.size() > most_shown) return text + "The confusion matrix is too large to print; --json has it.\n";
  Cells rows{{"true \\ predicted"}};
  for (std::size_t k = 0; k < classes.size(); ++k) {
    rows.front().push_back(printable(classes[k]));
    rows.push_back({printable(classes[k])});
    for (const double weight : evaluation.confusion.row(k)) rows.back().push_back(rounded_text(weight));
  }
  return text + aligned_text(rows, "<" + std::string(classes.size(), '>'));
}

// The standard deviation of one score over the folds in which it is defined.
double spread_over(const std::vector<Evaluation>& folds, std::size_t score) {
  std::vector<double> values;
  values.reserve(folds.size());
  for (const Evaluation& fold : folds) values.push_back(fold.scores[score].value);
  return sample_deviation(values);
}

void write_scores(JsonWriter& out, const Evaluation& evaluation) {
  out.field("rows", evaluation.rows);
  out.key("metrics").object([&] {
    for (const Score& score : evaluation.scores) out.field(metric_info(score.metric).name, score.value);
  });
}

void write_evaluation(JsonWriter& out, const Evaluation& evaluation) {
  write_scores(out, evaluation);
  if (!evaluation.target.is_classification()) return;
  out.field("classes", evaluation.target.classes);
  if (evaluation.positive) out.field("positive", evaluation.target.classes[*evaluation.positive]);
  out.key("confusion_matrix").array([&] {
    for (std::size_t k = 0; k < evaluation.confusion.rows; ++k) out.value(evaluation.confusion.row(k));
  });
}

void write_rules(JsonWriter& out, const DecisionList& list, const std::vector<std::string>& labels) {
  out.array([&] {
    for (const Rule& rule : list.rules()) {
      out.object([&] {
        out.field("if", rule_text(rule, list.schema(), labels));
        out.field("then", list.target().classes[predicted_class(rule.probabilities)]);
        out.field("rows", rule.cover);
        out.field("precision", rule.precision);
      });
    }
  });
}

Column label_column(const TargetSpec& target, const Matrix& predictions) {
  std::vector<std::int32_t> codes(predictions.rows);
  for (std::size_t row = 0; row < codes.size(); ++row) {
    codes[row] = static_cast<std::int32_t>(predicted_class(predictions.row(row)));
  }
  const bool boolean = target.label_type == ColumnType::boolean;
  const std::string name = prediction_names(target).front();
  if (!boolean && target.label_type != ColumnType::number) return Column::category(name, codes, target.classes);
  std::vector<double> value_of;
  for (const std::string& label : target.classes) {
    value_of.push_back(boolean ? static_cast<double>(label == "true") : parse_number(label).value_or(missing));
  }
  std::vector<double> values(codes.size());
  for (std::size_t row = 0; row < codes.size(); ++row) values[row] = value_of[codes[row]];
  return {ColumnSpec{name, target.label_type}, std::move(values)};
}

}  // namespace

std::string training_text(const Trained& trained) {
  const Model& model = *trained.model;
  const TargetSpec& target = model.target();
  const std::size_t features = inner_model(model).schema().size() - model.schema().size();
  const std::string kind = target.is_classification() ? counted(target.classes.size(), "class") : "regression";
  std::string text =
      fmt::format("{} for \"{}\" ({}), trained on {} of {}{}.\n", model_title(model), printable(target.name), kind,
                  counted(trained.fingerprint.rows, "row"), counted(model.schema().size(), "column"),
                  features > 0 ? " and " + counted(features, "feature") : "");
  if (trained.plan.discovery && features == 0) text += "Discovery found no feature that helps.\n";
  for (const auto& [name, value] : trained.figures) text += figure_text(name, value, target);
  return text;
}

std::string evaluation_text(const Evaluation& evaluation) {
  Cells rows;
  for (const Score& score : evaluation.scores) {
    rows.push_back({std::string(metric_info(score.metric).title), score_text(score.value)});
  }
  return fmt::format("On {}:\n{}{}", counted(evaluation.rows, "row"), aligned_text(rows, "<>"),
                     classes_text(evaluation));
}

std::string evaluation_json(const Evaluation& evaluation) {
  JsonWriter out;
  out.object([&] { write_evaluation(out, evaluation); });
  return std::move(out).text();
}

std::string cross_validation_text(const CrossValidation& validation) {
  const Evaluation& pooled = validation.pooled;
  Cells rows{{"", "all folds", "deviation between folds"}};
  for (std::size_t i = 0; i < pooled.scores.size(); ++i) {
    rows.push_back({std::string(metric_info(pooled.scores[i].metric).title), score_text(pooled.scores[i].value),
                    score_text(spread_over(validation.folds, i))});
  }
  return fmt::format("Cross-validated on {} in {}:\n{}{}", counted(pooled.rows, "row"),
                     counted(validation.folds.size(), "fold"), aligned_text(rows, "<>>"), classes_text(pooled));
}

std::string training_json(const Trained& trained, const std::optional<CrossValidation>& validation) {
  const Model& model = *trained.model;
  const std::vector<std::string> labels = column_labels(model);
  JsonWriter out;
  out.object([&] {
    out.field("kind", "model");
    out.field("learner", trained.plan.learner);
    out.field("title", model_title(model));
    write_target(out.key("target"), model.target());
    out.field("rows", trained.fingerprint.rows);
    out.field("columns", std::span(labels).first(model.schema().size()));
    out.field("features", std::span(labels).subspan(model.schema().size()));
    for (const auto& [name, value] : trained.figures) out.field(name, value);
    if (const auto* list = dynamic_cast<const DecisionList*>(&inner_model(model))) {
      write_rules(out.key("rules"), *list, labels);
    }
    if (!validation) return;
    out.key("cross_validation").object([&] {
      write_evaluation(out, validation->pooled);
      out.key("folds").array([&] {
        for (const Evaluation& fold : validation->folds) out.object([&] { write_scores(out, fold); });
      });
    });
  });
  return std::move(out).text();
}

Table prediction_table(const TargetSpec& target, const Matrix& predictions) {
  const std::vector<std::string> names = prediction_names(target);
  if (!target.is_classification()) return Table({Column(ColumnSpec{names[0]}, predictions.values)});
  std::vector<Column> columns{label_column(target, predictions)};
  for (std::size_t k = 0; k < target.classes.size(); ++k) {
    columns.emplace_back(ColumnSpec{names[k + 1]}, predictions.column(k));
  }
  return Table(std::move(columns));
}

}  // namespace winze
