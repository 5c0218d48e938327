#include "command.h"
#include "winze/base/safe_file.h"
#include "winze/format/model_file.h"
#include "winze/format/recipe_file.h"
#include "winze/report/recipe_text.h"
#include "winze/report/training_text.h"
#include "winze/report/tree_text.h"

namespace winze::cli {
namespace {

void show_recipe(Call& call, const SavedFile& file) {
  call.require_only({}, "a recipe");
  require(!call.is_on("graphviz") && !call.is_on("pruning_path"), "--graphviz and --pruning-path need a model");
  const Recipe recipe = recipe_from_file(file);
  call.print(call.json() ? recipe_summary_json(recipe) : recipe_text(recipe));
}

void show_pruning_path(Call& call, const Model& model) {
  const auto* trees = dynamic_cast<const TreeEnsemble*>(&inner_model(model));
  require(trees != nullptr && trees->kind() == EnsembleKind::tree && trees->trees().size() == 1,
          "--pruning-path needs a model trained with --learner tree");
  const PruningPath path = pruning_path(trees->trees().front());
  call.print(call.json() ? pruning_path_json(path) : pruning_path_text(path));
}

void run(Call& call) {
  const std::string& path = call.argument("FILE");
  const SavedFile file(read_file(path), path);
  if (file.kind() == SavedKind::recipe) return show_recipe(call, file);
  const Trained trained = read_model(file);
  const auto options = call.options<ShowOptions>();
  require(!call.is_on("graphviz") || !(call.is_on("pruning_path") || call.json()),
          "--graphviz goes with neither --pruning-path nor --json");
  if (call.is_on("pruning_path") || call.json()) call.require_only({}, call.json() ? "--json" : "--pruning-path");
  if (call.is_on("pruning_path")) return show_pruning_path(call, *trained.model);
  if (call.is_on("graphviz")) return call.print(model_graphviz(*trained.model, options));
  call.print(call.json() ? training_json(trained) : training_text(trained) + model_text(*trained.model, options));
}

const Registration registration([] {
  return Command{.name = "show",
                 .summary = "Print a recipe or a model.",
                 .examples = {"winze show recipe.json", "winze show forest.json --tree 0 --max-depth 3",
                              "winze show tree.json --graphviz | dot -Tsvg > tree.svg"},
                 .arguments = {{"FILE", "A saved recipe or model."}},
                 .flags = {switch_flag("graphviz", "Print a tree or a decision list in Graphviz's DOT language."),
                           switch_flag("pruning_path", "Print each step by which a tree could be pruned further.")},
                 .options = describe_options<ShowOptions>(),
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
