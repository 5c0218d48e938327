#include "winze/learn/registry.h"

#include <algorithm>
#include <array>

#include "winze/base/text.h"
#include "winze/learn/adaboost.h"
#include "winze/learn/bagging.h"
#include "winze/learn/boosting.h"
#include "winze/learn/decision_list.h"
#include "winze/learn/linear.h"
#include "winze/learn/prototype.h"
#include "winze/model/committee.h"

namespace winze {
namespace {

template <class Fit>
Fitted with_out_of_bag(Fit fit) {
  if (fit.oob_predictions.rows == 0) return {fit.model};
  Fitted fitted{fit.model, {{"oob_score", fit.oob_score}}};
  fitted.details["oob_predictions"] = std::move(fit.oob_predictions);
  return fitted;
}

Fitted fit(const Dataset& data, const DecisionListOptions& options, Context& context) {
  return {fit_decision_list(data, options, context)};
}

Fitted fit(const Dataset& data, const TreeOptions& options, Context& context) {
  const TreeFit tree = fit_tree(data, options, context);
  return {tree.model, {{"ccp_alpha", tree.ccp_alpha}}};
}

Fitted fit(const Dataset& data, const ForestOptions& options, Context& context) {
  return with_out_of_bag(fit_forest(data, options, context));
}

Fitted fit(const Dataset& data, const AdaBoostOptions& options, Context& context) {
  const AdaBoostFit ada = fit_adaboost(data, options, context);
  return {ada.model,
          {},
          {{"estimator_weights", Matrix::repeating(ada.estimator_weights, 1)},
           {"estimator_errors", Matrix::repeating(ada.estimator_errors, 1)}}};
}

Fitted fit(const Dataset& data, const BoostingOptions& options, Context& context) {
  const auto model = fit_boosting(data, options, context);
  return {model, {{"n_iter", rounds_of(*model)}}};
}

Fitted fit(const Dataset& data, const LinearOptions& options, Context& context) {
  const LinearWeights weights = fit_linear_weights(data, options, context);
  return {linear_model(weights, data, options, context),
          {{"n_iter", weights.steps}, {"converged", weights.converged ? 1 : 0}}};
}

Fitted fit(const Dataset& data, const PrototypeOptions& options, Context& context) {
  return {fit_prototype(data, options, context)};
}

struct BaggingSettings {
  explicit BaggingSettings(const Settings& settings) {
    Settings own;
    for (const auto& [name, value] : settings) {
      if (name.starts_with(member_prefix)) {
        member[name.substr(member_prefix.size())] = value;
      } else {
        own[name] = value;
      }
    }
    options = make_options<BaggingOptions>(own);
  }

  BaggingOptions options;
  Settings member;
};

Fitted fit_named_bagging(const Settings& settings, const Dataset& data, Context& context) {
  const BaggingSettings given(settings);
  if (given.options.estimator == "tree") {
    const auto tree = make_options<TreeOptions>(given.member);
    // Pruning, and class weights that each member sets for its own rows, take the general way.
    if (to_text(tree.ccp_alpha) == "0" && tree.class_weight.index() == 0) {
      return with_out_of_bag(fit_bagged_trees(data, as_forest(given.options, tree), context));
    }
  }
  return with_out_of_bag(
      fit_bagging(data, make_learner(given.options.estimator, given.member), given.options, context));
}

struct Entry {
  std::string_view name;
  bool classes_only;
  std::vector<OptionInfo> (*describe)();
  void (*check)(const Settings&, Task);
  Fitted (*fit)(const Settings&, const Dataset&, Context&);
  bool (*makes)(const Model&);
};

template <class... Kinds>
bool is_one_of(const Model& model) {
  return ((dynamic_cast<const Kinds*>(&model) != nullptr) || ...);
}

template <class Options, class Kind = TreeEnsemble>
constexpr Entry entry(std::string_view name, bool classes_only = false) {
  return {name,
          classes_only,
          [] { return describe_options<Options>(); },
          [](const Settings& settings, Task /*task*/) { make_options<Options>(settings); },
          [](const Settings& settings, const Dataset& data, Context& context) {
            return fit(data, make_options<Options>(settings), context);
          },
          is_one_of<Kind>};
}

void check_bagging(const Settings& settings, Task task) {
  const BaggingSettings given(settings);
  check_learner(given.options.estimator, given.member, task);
}

constexpr std::array entries{
    entry<DecisionListOptions, DecisionList>("list", true),
    entry<TreeOptions>("tree"),
    Entry{"bagging", false, [] { return describe_options<BaggingOptions>(); }, check_bagging, fit_named_bagging,
          is_one_of<TreeEnsemble, Committee>},
    entry<ForestOptions>("forest"),
    entry<AdaBoostOptions>("adaboost", true),
    entry<BoostingOptions>("boosting"),
    entry<LinearOptions, LinearModel>("linear"),
    entry<PrototypeOptions, PrototypeModel>("prototype", true),
};

const Entry& named(std::string_view name) {
  const auto found = std::find_if(entries.begin(), entries.end(), [&](const Entry& one) { return one.name == name; });
  if (found != entries.end()) return *found;
  fail("the learner must be one of {}; got \"{}\"", join(learner_names(), ", "), name);
}

}  // namespace

std::vector<std::string> learner_names() {
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const Entry& one : entries) names.emplace_back(one.name);
  return names;
}

std::vector<OptionInfo> learner_options(std::string_view name) { return named(name).describe(); }

bool applies_to(Task task, std::string_view learner, std::string_view option) {
  if (task == Task::classification) return learner != "linear" || option != "alpha";
  return option != "class_weight" && (learner != "linear" || (option != "C" && option != "loss"));
}

void check_learner(std::string_view name, const Settings& settings, Task task) {
  const Entry& learner = named(name);
  require(task == Task::classification || !learner.classes_only,
          "the {} learner predicts classes, and the task is regression", name);
  learner.check(settings, task);
  for (const auto& [option, value] : settings) {
    require(value.index() == 0 || applies_to(task, name, option), "{} does not apply to {}", option, task_name(task));
  }
}

bool is_made_by(const Model& model, std::string_view learner) { return named(learner).makes(model); }

Settings with_seed(Settings settings, std::uint64_t seed) {
  settings["random_state"] = static_cast<std::int64_t>(seed & std::numeric_limits<std::int64_t>::max());
  return settings;
}

Fitted fit_named(std::string_view name, const Settings& settings, const Dataset& data, Context& context) {
  check_learner(name, settings, data.target.task);
  return named(name).fit(settings, data, context);
}

Learner make_learner(std::string_view name, Settings settings) {
  return [name = named(name).name, settings = std::move(settings)](const Dataset& data, std::uint64_t seed,
                                                                   Context& context) {
    return fit_named(name, with_seed(settings, seed), data, context).model;
  };
}

}  // namespace winze
