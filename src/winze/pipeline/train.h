#pragma once

#include "winze/data/fingerprint.h"
#include "winze/learn/registry.h"
#include "winze/pipeline/pipeline.h"

namespace winze {

// How to get from data to a model.
struct Plan {
  std::string learner = "boosting";
  Settings settings = {};
  RecipePtr recipe = {};                   // features to add, or
  std::optional<Settings> discovery = {};  // DiscoveryOptions, to find them in the training rows
};

// A model with how it was made, as a model file holds it.
struct Trained {
  ModelPtr model;  // a Pipeline if the plan has a recipe or discovery
  Plan plan = {};
  Fingerprint fingerprint = {};  // of the raw training rows
  std::map<std::string, double> figures = {};
  std::map<std::string, Matrix> details = {};  // not saved
};

Trained train(const Dataset& data, const Plan& plan, Context& context);

// Follows the whole plan on the rows it is given, discovery included.
Learner make_learner(const Plan& plan);

}  // namespace winze
