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

Fitted fit_named(std::string_view name, const Settings& settings, const Dataset& data, Context& context);

// The seed that the learner is called with replaces "random_state".
Learner make_learner(std::string_view name, Settings settings);

}  // namespace winze
