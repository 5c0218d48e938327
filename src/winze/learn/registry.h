#pragma once

#include "winze/base/options.h"
#include "winze/learn/learner.h"

// The learners by name: list, tree, bagging, forest, adaboost, boosting, linear and prototype.
namespace winze {

struct Fitted {
  ModelPtr model;
  std::map<std::string, double> figures = {};  // such as "oob_score"; saved with the model
  std::map<std::string, Matrix> details = {};  // such as "oob_predictions"; not saved
};

// In bagging's settings, "estimator" names the members' learner, and this starts the name of each of its settings.
inline constexpr std::string_view member_prefix = "estimator__";

std::vector<std::string> learner_names();

// An unknown name is an error, here and below.
std::vector<OptionInfo> learner_options(std::string_view name);

// Refuses, before any work, settings that the learner would refuse or ignore, and a task that it cannot do.
void check_learner(std::string_view name, const Settings& settings, Task task);

// Whether one of the learner's options plays a part in this task.
bool applies_to(Task task, std::string_view learner, std::string_view option);

// Whether the learner makes models of this one's class.
bool is_made_by(const Model& model, std::string_view learner);

Settings with_seed(Settings settings, std::uint64_t seed);

Fitted fit_named(std::string_view name, const Settings& settings, const Dataset& data, Context& context);

// The seed that the learner is called with replaces "random_state".
Learner make_learner(std::string_view name, Settings settings);

}  // namespace winze
