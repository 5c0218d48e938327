#include "command.h"
#include "training_data.h"
#include "winze/discover/edit.h"
#include "winze/format/recipe_file.h"
#include "winze/report/recipe_text.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  Recipe recipe = load_recipe(call.argument("RECIPE"));
  DiscoveryOptions options;
  options.seed = call.seed();
  options.for_model = model_of(recipe);
  if (const auto model = call.text("for_model"))
    options.for_model = model == "linear" ? ForModel::linear : ForModel::trees;
  const std::vector<std::string> formulas = call.list("formula");
  require(!formulas.empty(), "give the formula to add with --formula");
  const Dataset data = read_searched(call, recipe);
  for (const std::string& text : formulas) recipe = add_formula(std::move(recipe), text, data, options, call.context());
  call.save("output", [&] { return recipe_to_json(recipe); });
  call.print(call.json() ? recipe_summary_json(recipe) : recipe_text(recipe));
  if (!call.output()) call.note("The changed recipe was not saved: there is no -o.");
}

const Registration registration([] {
  return Command{
      .name = "add",
      .summary = "Add your own formula to a recipe, and see what it is worth on unseen rows.",
      .examples = {"winze add recipe.json loans.csv --formula \"debt / income\" -o mine.json"},
      .arguments = {{"RECIPE", "A recipe saved by discover."}, data_argument()},
      .output = {"RECIPE", "Where to save the changed recipe."},
      .flags = {list_flag("formula", "A formula over the columns; a name with spaces or signs goes in `backticks`."),
                text_flag("for_model", "The kind of model to help; by default the one that the recipe is for.",
                          one_of({"trees", "linear"}))},
      .common = Common::roles | Common::sample,
      .run = run};
});

}  // namespace
}  // namespace winze::cli
