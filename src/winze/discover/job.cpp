#include "winze/discover/job.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/data/bins.h"
#include "winze/data/folds.h"
#include "winze/discover/identifiers.h"

namespace winze {

Dataset working_rows(const Dataset& data, std::uint64_t seed, Context& context) {
  constexpr std::size_t most_rows = 150'000;
  constexpr std::size_t most_cells = 25'000'000;
  const std::size_t rows = std::clamp<std::size_t>(most_cells / data.table.width(), 2'000, most_rows);
  Dataset sample = data.rows() <= rows ? data.with_table(dense(data.table, context))
                                       : data.take(sample_rows(data.rows(), rows, seed));
  if (!counts_copies(data.weights)) {
    const double mean_weight = sample.mean_weight();
    for (double& weight : sample.weights) weight /= mean_weight;
  }
  return sample;
}

Job make_job(const Dataset& data, const DiscoveryOptions& options, const Deadline& deadline, const ScreenRunner& runner,
             Context& context, std::vector<std::string>& notes) {
  const Table& table = data.table;
  std::vector<bool> excluded(table.width());
  for (const std::string& name : options.exclude.value_or(std::vector<std::string>{}))
    excluded[table.index_of(name)] = true;
  const std::vector<Identifier> identifiers = find_identifiers(data, context);
  Job job{options, {}, {}, deadline, runner, context};
  for (std::size_t j = 0; j < table.width(); ++j) {
    if (identifiers[j] != Identifier::no) {
      notes.push_back(fmt::format("Column \"{}\" looks like a row identifier and was left out.", table[j].name()));
      continue;
    }
    job.modelled.push_back(j);
    if (!excluded[j]) job.usable.push_back(j);
  }
  return job;
}

}  // namespace winze
