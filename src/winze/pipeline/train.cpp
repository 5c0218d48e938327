#include "winze/pipeline/train.h"

#include "winze/discover/discover.h"

namespace winze {
namespace {

// Unless the plan says otherwise, discovery looks for what its learner can use, with the learner's seed.
DiscoveryOptions discovery_options(const Plan& plan, Settings settings) {
  const auto member = plan.settings.find("estimator");
  const std::string learner = member != plan.settings.end() ? to_text(member->second) : plan.learner;
  settings.try_emplace("for_model", std::string(learner == "linear" || learner == "prototype" ? "linear" : "trees"));
  if (const auto seed = plan.settings.find("random_state"); seed != plan.settings.end()) settings.insert(*seed);
  return make_options<DiscoveryOptions>(settings);
}

}  // namespace

Trained train(const Dataset& data, const Plan& plan, Context& context) {
  require(!plan.recipe || !plan.discovery, "give a recipe or ask for discovery, not both");
  check_learner(plan.learner, plan.settings, data.target.task);
  RecipePtr recipe = plan.recipe;
  if (plan.discovery) {
    recipe = std::make_shared<const Recipe>(discover(data, discovery_options(plan, *plan.discovery), context));
  }
  std::optional<Dataset> enriched;
  if (recipe) enriched = with_features(data, *recipe, context);
  Fitted fitted = fit_named(plan.learner, plan.settings, enriched ? *enriched : data, context);
  if (recipe) fitted.model = std::make_shared<Pipeline>(recipe, fitted.model);
  return {fitted.model, plan, fingerprint(data), std::move(fitted.figures), std::move(fitted.details)};
}

Learner make_learner(const Plan& plan) {
  return [plan](const Dataset& data, std::uint64_t seed, Context& context) {
    Plan seeded = plan;
    seeded.settings = with_seed(plan.settings, seed);
    return train(data, seeded, context).model;
  };
}

}  // namespace winze
