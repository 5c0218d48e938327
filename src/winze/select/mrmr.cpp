#include "winze/select/mrmr.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/select/each_column.h"

namespace winze {

Selection select_by_mrmr(const Dataset& data, const SelectOptions& options, Context& context) {
  const std::size_t width = data.table.width();
  const Outcome outcome(data, {options.bins, options.discrete_features});
  std::vector<Cells> cells(width);
  std::vector<double> relevance(width);
  std::vector<double> p_values(width);
  each_column(data.table, context, [&](std::size_t j, std::span<const double> values) {
    cells[j] = outcome.cells_of(values, data.table[j].is_category());
    const TestResult test = Contingency(cells[j], outcome.labels(), outcome.counts).mutual_information();
    relevance[j] = test.score;
    p_values[j] = test.p_value;
  });
  const std::vector<double> adjusted = benjamini_hochberg(p_values);
  const double fdr = options.fdr.value_or(options.k ? 1 : default_fdr);
  std::vector<std::size_t> open = highest_first(relevance);
  std::erase_if(open, [&](std::size_t j) { return adjusted[j] > fdr; });

  Selection selection;
  std::vector<std::size_t>& kept = selection.kept;
  std::vector<double> scores = relevance;
  std::vector<double> shared(width);
  const std::size_t wanted = options.k ? *options.k : width;
  while (!open.empty() && kept.size() < wanted) {
    context.progress("mRMR", kept.size(), std::min(wanted, kept.size() + open.size()));
    const auto best =
        std::max_element(open.begin(), open.end(), [&](std::size_t a, std::size_t b) { return scores[a] < scores[b]; });
    if (!options.k && scores[*best] <= 0) break;
    kept.push_back(*best);
    open.erase(best);
    context.for_each(open.size(), [&](std::size_t i) {
      const std::size_t j = open[i];
      const TestResult test = Contingency(cells[j], cells[kept.back()], outcome.counts).mutual_information();
      // On bins, what unrelated columns share by chance can outweigh a weak column's relevance.
      if (test.p_value < 0.01 || (cells[j].discrete && cells[kept.back()].discrete)) shared[j] += test.score;
      scores[j] = relevance[j] - shared[j] / static_cast<double>(kept.size());
    });
  }
  selection.ranking = {
      "mrmr", "information about the target less that shared with earlier columns, in nats", {}, scores, kept};
  selection.ranking.details = {{"mutual_info", relevance}};
  std::vector<bool> is_kept(width);
  for (const std::size_t j : kept) is_kept[j] = true;
  for (const std::size_t j : highest_first(scores)) {
    if (!is_kept[j]) selection.ranking.order.push_back(j);
  }
  selection.rule =
      options.k ? fmt::format("the first {} by mRMR", wanted) : "mRMR, while a column tells more than it repeats";
  return selection;
}

}  // namespace winze
