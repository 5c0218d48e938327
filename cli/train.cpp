#include <algorithm>

#include "column_names.h"
#include "training_data.h"
#include "winze/discover/options.h"
#include "winze/format/model_file.h"
#include "winze/format/recipe_file.h"
#include "winze/report/model_page.h"
#include "winze/report/training_text.h"

namespace winze::cli {
namespace {

using Options = std::vector<OptionInfo>;

// Forests have a --max-features of their own, so discovery's is typed under this name.
constexpr const char* max_new_features = "max_new_features";

Options discovery_flags() {
  const std::vector<std::string> offered{"for_model", "max_features", "families", "operators", "exclude", "time_limit"};
  Options flags = describe_options<DiscoveryOptions>();
  std::erase_if(flags,
                [&](const OptionInfo& flag) { return std::count(offered.begin(), offered.end(), flag.name) == 0; });
  for (OptionInfo& flag : flags) {
    if (flag.name == "max_features") flag.name = max_new_features;
    if (flag.name == "for_model") {
      flag.help += " By default, the learner's kind.";
      flag.value = {};
    }
  }
  return flags;
}

Options::const_iterator find_option(const Options& options, const std::string& name) {
  return std::find_if(options.begin(), options.end(), [&](const OptionInfo& option) { return option.name == name; });
}

// A flag that bagging lacks is its members'; --estimator-options reaches those that both have.
void add_member_settings(const Call& call, Settings& settings, Options& used) {
  const Options member = learner_options(call.text("estimator").value_or("tree"));
  for (const OptionInfo& option : member) {
    if (find_option(used, option.name) != used.end()) continue;
    used.push_back(option);
    for (const auto& [name, value] : call.settings({option})) settings[std::string(member_prefix) + name] = value;
  }
  for (const std::string& pair : call.list("estimator_options")) {
    std::string name = pair.substr(0, pair.find('='));
    std::replace(name.begin(), name.end(), '-', '_');
    const auto option = find_option(member, name);
    require(option != member.end() && name.size() < pair.size(),
            "--estimator-options takes NAME=VALUE for an option of the members; got \"{}\"", pair);
    settings[std::string(member_prefix) + name] = parse_option(*option, pair.substr(name.size() + 1));
  }
}

Plan typed_plan(const Call& call) {
  Plan plan;
  plan.learner = call.text("learner").value_or(plan.learner);
  Options used = learner_options(plan.learner);
  plan.settings = call.settings(used);
  require(plan.learner == "bagging" || !call.has("estimator_options"), "--estimator-options needs --learner bagging");
  if (plan.learner == "bagging") add_member_settings(call, plan.settings, used);
  require(!call.has("features") || !call.is_on("discover"), "give --features or --discover, not both");
  if (const auto path = call.text("features")) {
    plan.recipe = std::make_shared<const Recipe>(load_recipe(*path));
  }
  if (call.is_on("discover")) {
    const Options flags = discovery_flags();
    Settings settings = call.settings(flags);
    if (auto renamed = settings.extract(max_new_features)) settings["max_features"] = renamed.mapped();
    plan.discovery = settings;
    used.insert(used.end(), flags.begin(), flags.end());
  }
  call.require_only(used, fmt::format("--learner {}{}", plan.learner, plan.discovery ? "" : " without --discover"));
  require(!call.has("ccp_folds") || call.text("ccp_alpha") == "cv", "--ccp-folds needs --ccp-alpha cv");
  require(call.is_on("early_stopping") || (!call.has("validation_fraction") && !call.has("n_iter_no_change")),
          "--validation-fraction and --n-iter-no-change need early stopping");
  return plan;
}

std::optional<CrossValidation> cross_validated(Call& call, const Dataset& data, const Plan& plan) {
  const auto folds = call.integer("cv");
  if (!folds) return std::nullopt;
  std::vector<Metric> metrics;
  if (const auto name = call.text("metric")) metrics = {parse_metric(*name, data.target.task)};
  if (plan.recipe && !plan.recipe->features.empty()) {
    call.note(
        "The recipe was made outside the folds. If it has seen these rows the scores are too good; --discover searches "
        "inside each fold.");
  }
  return cross_validate(data, make_learner(plan), static_cast<int>(*folds), call.seed(), call.context(), metrics,
                        positive_class(data.target, call.text("positive").value_or("")));
}

// Small enough to read at a glance. `show` prints any model.
bool is_short(const Trained& trained, const std::string& text) {
  constexpr std::ptrdiff_t most_lines = 60;
  return trained.plan.learner == "list" || std::count(text.begin(), text.end(), '\n') <= most_lines;
}

// Discovery would refuse the name of a column that is already left out.
std::vector<std::string> excluded_columns(const Call& call, Schema schema, const Schema& left_out) {
  schema.insert(schema.end(), left_out.begin(), left_out.end());
  std::vector<std::string> names = column_names(call.list("exclude"), schema);
  for (const ColumnSpec& column : left_out) std::erase(names, column.name);
  return names;
}

void run(Call& call) {
  Plan plan = typed_plan(call);
  require(call.has("cv") || (!call.has("metric") && !call.has("positive")), "--metric and --positive need --cv");
  if (!call.output()) call.note("The model will not be saved: there is no -o.");
  Schema left_out;
  const Dataset data = read_for_model(call, plan.recipe.get(), &left_out);
  if (plan.discovery && call.has("exclude")) {
    (*plan.discovery)["exclude"] = excluded_columns(call, data.table.schema(), left_out);
  }
  const std::optional<CrossValidation> validation = cross_validated(call, data, plan);
  const Trained trained = train(data, plan, call.context());
  if (const auto* pipeline = dynamic_cast<const Pipeline*>(trained.model.get())) {
    for (const std::string& leak : pipeline->recipe()->leaks) call.note("Warning: " + leak);
  }
  call.save("report", [&] { return model_page(trained, &data, validation ? &*validation : nullptr, call.context()); });
  call.save("output", [&] { return model_to_json(trained); });
  if (call.output() == "-") return;
  if (call.json()) return call.print(training_json(trained, validation));
  const bool is_ensemble = plan.learner != "list" && plan.learner != "tree" && plan.learner != "linear";
  const std::string body = is_ensemble ? "" : model_text(*trained.model);
  call.print(training_text(trained) +
             (is_short(trained, body) ? body : "It is too long to print here; `winze show` prints it.\n") +
             (validation ? cross_validation_text(*validation) : ""));
  if (!validation) call.note("To see how good it is, add --cv 5, or run `winze evaluate` on new rows.");
}

const Registration registration([] {
  Command command{
      .name = "train",
      .summary = "Train a model, on raw columns or on features too.",
      .examples = {"winze train loans.csv --target default --learner list",
                   "winze train loans.csv --target default --features recipe.json -o model.json",
                   "winze train loans.csv --target default --learner linear --discover --cv 5 -o model.json"},
      .arguments = {data_argument()},
      .output = {"MODEL", "Where to save the model."},
      .flags = {text_flag("learner", "The kind of model.", one_of(learner_names()), Plan{}.learner),
                text_flag("features", "A recipe whose features to add. The model holds it, and takes raw columns."),
                switch_flag("discover", "Discover features first; with --cv, inside each fold."),
                integer_flag("cv", "Also report metrics cross-validated in this many folds.", between(2, 1'000)),
                list_flag("estimator_options",
                          "For bagging: NAME=VALUE for the members' options that bagging has too, such as "
                          "n_estimators=50.")},
      .input_flags = {"features"},
      .common = Common::roles | Common::positive | Common::metric | Common::report,
      .run = run};
  for (const std::string& learner : learner_names()) command.add_options(learner, learner_options(learner));
  command.add_options("--discover", discovery_flags());
  return command;
});

}  // namespace
}  // namespace winze::cli
