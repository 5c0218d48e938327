#include "scoring_flags.h"
#include "training_data.h"
#include "winze/report/ranking_text.h"
#include "winze/report/selection_page.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  const auto options = scoring_options<RankOptions>(call);
  const Dataset data = read_dataset(call);
  const Ranking ranking = rank_columns(data, options, call.context());
  call.save("report", [&] { return ranking_page(ranking, data.target.name); });
  call.print(call.json() ? ranking_json(ranking) : ranking_text(ranking, call.integer("top").value_or(0)));
}

const Registration registration([] {
  return Command{
      .name = "rank",
      .summary = "Score each column against the target.",
      .examples = {"winze rank loans.csv --target default",
                   "winze rank loans.csv --target default --method mutual_info --json"},
      .arguments = {data_argument()},
      .flags = {integer_flag("top", "Print this many columns; --json has all.", at_least(1), std::int64_t{50})},
      .options = without_scoring(describe_options<RankOptions>()),
      .common = Common::roles | Common::sample | Common::metric | Common::report,
      .run = run};
});

}  // namespace
}  // namespace winze::cli
