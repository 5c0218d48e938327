#include "bindings.h"
#include "pickled.h"
#include "winze/base/safe_file.h"
#include "winze/format/model_file.h"
#include "winze/format/recipe_file.h"
#include "winze/learn/tree.h"
#include "winze/report/training_text.h"

namespace winze::python {
namespace {

// A learner for both tasks is declared for each, as NameClassifier and NameRegressor.
void declare_learner(const std::string& name, const std::string& learner, bool regresses) {
  for (const Task task : {Task::classification, Task::regression}) {
    const bool classes = task == Task::classification;
    if (!classes && !regresses) continue;
    std::vector<OptionInfo> options = learner_options(learner);
    // Python takes bagging's members as an estimator, not by name.
    std::erase_if(options, [&](const OptionInfo& option) {
      return option.name == "estimator" || !applies_to(task, learner, option.name);
    });
    declare_options((name + (classes ? "Classifier" : "Regressor")).c_str(), ("Model: " + learner).c_str(), options);
  }
}

nb::object load(const std::string& path) {
  Recipe recipe;
  Trained trained;
  run_released(1, [&](Context& /*context*/) {
    const SavedFile file(read_file(path), path);
    if (file.kind() == SavedKind::model) {
      trained = read_model(file);
    } else {
      recipe = recipe_from_file(file);
    }
  });
  return trained.model ? nb::cast(std::move(trained)) : nb::cast(std::move(recipe));
}

void bind_plan(nb::module_& module) {
  nb::class_<Plan>(module, "Plan")
      .def(
          "__init__",
          [](Plan* self, std::string learner, Settings settings, RecipePtr recipe, std::optional<Settings> discovery) {
            new (self) Plan{std::move(learner), std::move(settings), std::move(recipe), std::move(discovery)};
          },
          "learner"_a, "settings"_a, "recipe"_a.none(), "discovery"_a)
      .def_ro("learner", &Plan::learner)
      .def_prop_ro("settings", [](const Plan& plan) { return to_dict(plan.settings); })
      .def_prop_ro("discovery", [](const Plan& plan) {
        return plan.discovery ? std::optional(to_dict(*plan.discovery)) : std::nullopt;
      });
}

void bind_trained(nb::module_& module) {
  nb::class_<Trained>(module, "Trained")
      .def_ro("model", &Trained::model)
      .def_ro("plan", &Trained::plan)
      .def("figures",
           [](const Trained& trained) {
             return to_dict({trained.figures.begin(), trained.figures.end()});
           })
      .def(
          "take_detail",
          [](Trained& trained, const std::string& name) {
            auto detail = trained.details.extract(name);
            return detail ? std::optional(to_numpy(std::move(detail.mapped()))) : std::nullopt;
          },
          "name"_a)
      .def("summary", &training_text)
      .def(
          "save",
          [](const Trained& trained, const std::string& path, Jobs n_jobs) {
            run_released(n_jobs, [&](Context& context) { save_model(trained, path, context); });
          },
          "path"_a, "n_jobs"_a)
      .def("__getstate__", &pickle<Trained, model_document>)
      .def("__setstate__", &unpickle<Trained, read_model>);
}

void bind(nb::module_& module) {
  declare_learner("DecisionList", "list", false);
  declare_learner("DecisionTree", "tree", true);
  declare_learner("Bagging", "bagging", true);
  declare_learner("RandomForest", "forest", true);
  declare_learner("AdaBoost", "adaboost", false);
  declare_learner("GradientBoosting", "boosting", true);
  declare_learner("Linear", "linear", true);
  declare_learner("NearestPrototype", "prototype", false);
  bind_plan(module);
  bind_trained(module);
  module.def(
      "train",
      [](const Dataset& data, const Plan& plan, Jobs n_jobs) {
        return run(n_jobs, [&](Context& context) { return train(data, plan, context); });
      },
      "data"_a, "plan"_a, "n_jobs"_a);
  module.def(
      "pruning_path",
      [](const Dataset& data, const Plan& plan, Jobs n_jobs) {
        Plan unpruned = plan;
        unpruned.settings["ccp_alpha"] = 0.0;
        const PruningPath path = run(n_jobs, [&](Context& context) {
          const ModelPtr model = train(data, unpruned, context).model;
          return pruning_path(dynamic_cast<const TreeEnsemble&>(inner_model(*model)).trees().front());
        });
        return std::vector{to_numpy(path.ccp_alphas), to_numpy(path.impurities),
                           to_numpy(std::vector<double>(path.leaves.begin(), path.leaves.end()))};
      },
      "data"_a, "plan"_a, "n_jobs"_a);
  module.def(
      "save_text", [](const std::string& path, const std::string& text) { write_file(path, text); }, "path"_a,
      "text"_a);
  module.def("load", &load, "path"_a, nb::sig("def load(path: str) -> Trained | Recipe"));
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
