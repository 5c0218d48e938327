#include "winze/format/export_parts.h"

#include <unordered_map>

#include "winze/kernels/dense.h"

namespace winze {

Matrix level_distances(const PrototypeTerm& term) {
  Matrix distances(term.centres.columns, term.centres.rows);
  for (std::size_t k = 0; k < distances.columns; ++k) {
    const std::span<const double> centre = term.centres.row(k);
    const double squared_norm = dot(centre, centre);
    for (std::size_t level = 0; level < centre.size(); ++level) {
      distances(level, k) = term.factor() * (1 - 2 * centre[level] + squared_norm);
      require(std::isfinite(distances(level, k)), "a prototype's distance from a level is too large to export");
    }
  }
  return distances;
}

std::vector<std::size_t> member_columns(const Committee& committee, const Member& member,
                                        const std::vector<std::size_t>& columns) {
  std::unordered_map<std::string_view, std::size_t> column_named;
  for (std::size_t j = 0; j < columns.size(); ++j) column_named.emplace(committee.schema()[j].name, columns[j]);
  std::vector<std::size_t> chosen;
  for (const ColumnSpec& column : member.model->schema()) chosen.push_back(column_named.at(column.name));
  return chosen;
}

}  // namespace winze
