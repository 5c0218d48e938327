#include <algorithm>

#include "scoring_flags.h"
#include "tables.h"
#include "training_data.h"
#include "winze/base/text.h"
#include "winze/report/ranking_text.h"
#include "winze/report/selection_page.h"

namespace winze::cli {
namespace {

// Those of --keep, the selected columns in the input's order, then those that training on the output would need.
std::vector<std::string> output_columns(const Call& call, const Selection& selection) {
  std::vector<std::size_t> kept = selection.kept;
  std::sort(kept.begin(), kept.end());
  std::vector<std::string> names = call.list("keep");
  for (const std::size_t j : kept) names.push_back(selection.ranking.names[j]);
  for (const char* role : {"weights", "groups", "time", "target"}) {
    const std::optional<std::string> name = call.text(role);
    if (name && std::find(names.begin(), names.end(), *name) == names.end()) names.push_back(*name);
  }
  return names;
}

void run(Call& call) {
  const auto options = scoring_options<SelectOptions>(call);
  require(!call.has("keep") || call.output(), "--keep needs -o");
  const Dataset data = read_for_model(call);
  const Selection selection = select_columns(data, options, call.context());
  call.save("report", [&] { return selection_page(selection, data.target.name); });
  if (const auto path = call.output()) {
    const std::size_t rows = write_columns(call, output_columns(call, selection));
    call.note(fmt::format("Wrote {} to {}.", counted(rows, "row"), *path == "-" ? "standard output" : *path));
  }
  call.print(call.json() ? selection_json(selection) : selection_text(selection));
}

const Registration registration([] {
  return Command{
      .name = "select",
      .summary = "Keep the columns that matter, alone or in combination.",
      .examples = {"winze select loans.csv --target default -o kept.csv",
                   "winze select loans.csv --target default --method forward --learner boosting --k 10"},
      .arguments = {data_argument()},
      .output = {"OUT", "Write the kept columns, with the target and any weights, groups and times."},
      .options = without_scoring(describe_options<SelectOptions>()),
      .common = Common::roles | Common::sample | Common::keep | Common::metric | Common::report | Common::reread,
      .run = run};
});

}  // namespace
}  // namespace winze::cli
