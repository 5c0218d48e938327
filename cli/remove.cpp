#include "command.h"
#include "winze/discover/edit.h"
#include "winze/format/recipe_file.h"
#include "winze/report/recipe_text.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  const std::vector<std::string> features = call.list("feature");
  require(!features.empty(), "name the feature to remove with --feature");
  const Recipe recipe = remove_features(load_recipe(call.argument("RECIPE")), features);
  call.save("output", [&] { return recipe_to_json(recipe); });
  call.print(call.json() ? recipe_summary_json(recipe) : recipe_text(recipe));
}

const Registration registration([] {
  return Command{.name = "remove",
                 .summary = "Remove features from a recipe.",
                 .examples = {"winze remove recipe.json --feature \"debt / income\" --feature 7 -o shorter.json"},
                 .arguments = {{"RECIPE", "A recipe saved by discover."}},
                 .output = {"RECIPE", "Where to save the changed recipe.", true},
                 .flags = {list_flag("feature", "A feature's name, formula or number.")},
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
