#include "scoring_flags.h"
#include "tables.h"
#include "winze/report/ranking_text.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  const auto options = with_metric(call, call.options<RankOptions>());
  const Ranking ranking = rank_columns(read_dataset(call), options, call.context());
  call.print(call.json() ? ranking_json(ranking) : ranking_text(ranking, call.integer("top").value_or(0)));
}

const Registration registration([] {
  return Command{.name = "rank",
                 .summary = "Score each column against the target.",
                 .examples = {"winze rank loans.csv --target default",
                              "winze rank loans.csv --target default --method mutual_info --json"},
                 .arguments = {data_argument()},
                 .flags = {integer_flag("top", "Print this many columns; --json has all.", at_least(1), std::int64_t{50})},
                 .options = without_scoring(describe_options<RankOptions>()),
                 .common = Common::roles | Common::sample | Common::metric,
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
