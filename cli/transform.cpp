#include "command.h"
#include "tables.h"
#include "winze/base/text.h"
#include "winze/format/recipe_file.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  const Recipe recipe = load_recipe(call.argument("RECIPE"));
  const auto features = [&](const Table& batch) { return compute_features(recipe, batch, call.context()); };
  const std::size_t rows = write_computed(call, needed_columns(recipe), features, recipe.schema);
  if (call.json() && call.output())
    call.print(fmt::format(R"({{"rows": {}, "features": {}}})", rows, recipe.features.size()));
  call.note(fmt::format("Added {} to {}.", counted(recipe.features.size(), "feature"), counted(rows, "row")));
}

const Registration registration([] {
  return Command{.name = "transform",
                 .summary = "Add a recipe's features to a table, after its own columns.",
                 .examples = {"winze transform recipe.json new_loans.csv -o enriched.parquet"},
                 .arguments = {{"RECIPE", "A recipe saved by discover."}, data_argument()},
                 .output = {"OUT", "Where to write the table; without it, CSV goes to standard output."},
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
