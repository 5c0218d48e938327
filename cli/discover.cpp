#include "winze/discover/discover.h"

#include <chrono>

#include "column_names.h"
#include "command.h"
#include "training_data.h"
#include "winze/format/recipe_file.h"
#include "winze/report/discover_page.h"
#include "winze/report/recipe_text.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  auto options = call.options<DiscoveryOptions>();
  const Dataset data = read_dataset(call);
  if (options.exclude) options.exclude = column_names(*options.exclude, data.table.schema());
  const auto start = std::chrono::steady_clock::now();
  const Recipe recipe = discover(data, options, call.context());
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  call.save("output", [&] { return recipe_to_json(recipe); });
  call.save("report", [&] { return discover_page(recipe, &data, call.context()); });
  call.print(call.json() ? recipe_summary_json(recipe) : recipe_text(recipe, spent.count()));
  if (!call.output() && !recipe.features.empty()) call.note("The recipe was not saved: there is no -o.");
}

const Registration registration([] {
  return Command{.name = "discover",
                 .summary = "Find features hidden between the columns, and prove them on unseen rows.",
                 .examples = {"winze discover loans.csv --target default -o recipe.json --report report.html",
                              "winze discover loans.csv --target default --for-model linear --groups customer",
                              "winze discover bands.csv --target crop --operators \"(a - b) / (a + b)\""},
                 .arguments = {data_argument()},
                 .output = {"RECIPE", "Where to save the recipe, as JSON."},
                 .options = describe_options<DiscoveryOptions>(),
                 .common = Common::roles | Common::sample | Common::report,
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
