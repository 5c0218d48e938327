#include <algorithm>

#include "column_names.h"
#include "scoring_flags.h"
#include "tables.h"
#include "winze/base/text.h"
#include "winze/format/model_file.h"
#include "winze/report/explain_page.h"
#include "winze/report/explain_text.h"

namespace winze::cli {
namespace {

using Names = std::vector<std::string>;

// --metric and --positive stand for these, as in other commands.
std::vector<OptionInfo> permutation_flags() {
  std::vector<OptionInfo> flags = without_scoring(describe_options<PermutationOptions>());
  std::erase_if(flags, [](const OptionInfo& flag) { return flag.name == "positive"; });
  return flags;
}

void allow_only(const Call& call, const std::string& method, const Names& flags,
                const std::vector<OptionInfo>& options = {}) {
  const std::string what = "--method " + method;
  for (const std::string flag :
       {"row", "classic", "together", "keep", "metric", "positive", "target", "weights", "groups", "time"}) {
    require(!call.has(flag) || std::count(flags.begin(), flags.end(), flag) > 0, "--{} does not apply to {}", flag,
            what);
  }
  call.require_only(options, what);
}

std::vector<ColumnGroup> column_groups(const Call& call, const Model& model) {
  std::vector<ColumnGroup> groups;
  for (const Names& typed : call.lists("together")) {
    const Names columns = column_names(typed, model.schema());
    groups.push_back({join(columns, " & "), columns});
  }
  return groups;
}

std::size_t saved_view(const Call& call) { return call.text("by") == "formula" ? 1 : 0; }

// Explains the row of --row, or every row.
Explanation of_chosen_rows(const Call& call, const Table& table, FunctionRef<Explanation(const Table&)> explain) {
  require(table.rows() > 0, "the table has no rows");
  const auto row = call.integer("row");
  if (!row) return explain(table);
  require(static_cast<std::size_t>(*row) < table.rows(), "there is no row {}: the table has {}, counted from 0", *row,
          counted(table.rows(), "row"));
  Explanation explanation = explain(table.slice(*row, *row + 1));
  explanation.row_numbers = {static_cast<Row>(*row)};
  return explanation;
}

bool is_streamed(const Call& call, const std::string& method) {
  return method == "shap" && call.output() && !call.has("row");
}

void save_report(Call& call, const Explanation& explanation) {
  call.save("report", [&] { return explain_page(explanation); });
}

// Writes every row's values in bounded memory, and the report. Returns their summary.
Explanation streamed_shap(Call& call, const Model& model, const ShapExplainer& explainer) {
  Explanation summary;
  const auto values_of = [&](const Table& batch) {
    Explanation explanation = explainer.explain(batch, call.context());
    Table table = explanation_table(explanation, saved_view(call));
    add_shap_batch(summary, std::move(explanation));
    return table;
  };
  write_computed(call, model.schema(), values_of, {}, [&] {
    require(summary.rows > 0, "the table has no rows");
    save_report(call, summary);
  });
  return summary;
}

Explanation by_shap(Call& call, const Trained& trained) {
  allow_only(call, "shap", {"row", "keep"});
  require(!call.has("keep") || (call.output() && !call.has("row")), "--keep needs -o, and no --row");
  const ShapExplainer explainer(trained.model, call.context());
  if (is_streamed(call, "shap")) return streamed_shap(call, *trained.model, explainer);
  return of_chosen_rows(call, read_table(call, trained.model->schema()),
                        [&](const Table& rows) { return explainer.explain(rows, call.context()); });
}

Explanation by_lime(Call& call, const Model& model) {
  allow_only(call, "lime", {"row", "together"}, describe_options<LimeOptions>());
  require(call.has("row") || call.output(), "--method lime needs --row, or -o to explain every row");
  const auto options = call.options<LimeOptions>();
  const Table table = read_table(call, model.schema());
  return of_chosen_rows(call, table, [&](const Table& rows) {
    return explain_by_lime(model, table, rows, options, call.context(), column_groups(call, model));
  });
}

Explanation explain(Call& call, const Trained& trained, const std::string& method) {
  const Model& model = *trained.model;
  const auto scored = [&] { return read_scored(call, model.schema(), model.target()); };
  const Names roles{"target", "weights", "groups", "time"};
  if (method == "shap") return by_shap(call, trained);
  if (method == "lime") return by_lime(call, model);
  if (method == "permutation") {
    allow_only(call, method, {"together", "metric", "positive", "target", "weights", "groups"}, permutation_flags());
    auto options = make_options<PermutationOptions>(call.settings(permutation_flags()));
    options.scoring = call.text("metric");
    options.positive = call.text("positive");
    return explain_by_permutation(trained, scored(), options, call.context(), column_groups(call, model));
  }
  if (method == "row_values") {
    allow_only(call, method, roles, describe_options<RowValueOptions>());
    return explain_row_values(settled_plan(trained), scored(), call.options<RowValueOptions>(), call.context());
  }
  if (call.is_on("classic")) {
    allow_only(call, "impurity --classic", {"classic"});
    return explain_by_classic_impurity(model);
  }
  allow_only(call, method, roles);
  return (method == "impurity" ? explain_by_impurity : explain_importance)(trained, scored(), call.seed(),
                                                                           call.context());
}

void run(Call& call) {
  const Trained trained = load_model(call.argument("MODEL"));
  require(!call.has("by") || call.output(), "--by needs -o");
  require(saved_view(call) == 0 || inner_model(*trained.model).schema().size() > trained.model->schema().size(),
          "--by formula needs a model that holds features");
  const char* usual = !call.has("row") ? "importance" : is_made_of_trees(*trained.model) ? "shap" : "lime";
  const std::string method = call.text("method").value_or(usual);
  const Explanation explanation = explain(call, trained, method);
  if (!is_streamed(call, method)) {
    save_report(call, explanation);
    if (const auto path = call.output()) write_table(call, explanation_table(explanation, saved_view(call)), *path);
  }
  if (call.output() != "-") call.print(call.json() ? explanation_json(explanation) : explanation_text(explanation));
}

const Registration registration([] {
  Command command{
      .name = "explain",
      .summary = "Show what a model relies on, why it predicts what it does for a row, or which rows look mislabelled.",
      .examples = {"winze explain model.json new_loans.csv --report importance.html",
                   "winze explain model.json loans.csv --method shap --row 17",
                   "winze explain model.json new_loans.csv --method permutation --together debt,income",
                   "winze explain model.json loans.csv --method row_values -o values.csv"},
      .arguments = {{"MODEL", "A saved model."}, data_argument()},
      .output = {"OUT", "Also save the whole result as a table."},
      .flags = {text_flag("method",
                          "By default importance: impurity on unseen rows for trees, and permutation for other models. "
                          "With --row, shap for trees and lime for the rest.",
                          one_of({"importance", "impurity", "permutation", "shap", "lime", "row_values"})),
                integer_flag("row", "Explain this row alone, counted from 0.", at_least(0)),
                switch_flag("classic", "Impurity as measured in training, which favours many-valued noise."),
                list_flag("together", "Columns to shuffle or switch as one. Repeat the flag for each group."),
                text_flag("by", "What -o speaks of, for a model that holds features.", one_of({"column", "formula"}))},
      .common = Common::scoring | Common::folds | Common::keep | Common::metric | Common::positive | Common::report,
      .run = run};
  command.arguments.back().required = false;  // --classic reads none
  command.add_options("permutation", permutation_flags());
  command.add_options("lime", describe_options<LimeOptions>());
  command.add_options("row_values", describe_options<RowValueOptions>());
  return command;
});

}  // namespace
}  // namespace winze::cli
