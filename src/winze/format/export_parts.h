#pragma once

#include "winze/formula/formula.h"
#include "winze/model/committee.h"
#include "winze/model/prototype.h"

// What the SQL and C exporters both need to know about formulas and models.
namespace winze {

// The keys and, for a rank, its subject. Other statistics read their subject only in fitting.
inline std::size_t operands_read(const Lookup& lookup) {
  return lookup.key_width + (lookup.statistic == Statistic::rank ? 1 : 0);
}

// What a category adds to the squared distances: a row for each level, a column for each class.
Matrix level_distances(const PrototypeTerm& term);

// For each of a member's columns, that of `columns`, which follow the committee's schema.
std::vector<std::size_t> member_columns(const Committee& committee, const Member& member,
                                        const std::vector<std::size_t>& columns);

}  // namespace winze
