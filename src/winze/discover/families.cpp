#include "winze/discover/families.h"

#include <algorithm>

#include "winze/discover/categories.h"
#include "winze/discover/deep.h"
#include "winze/discover/directions.h"
#include "winze/discover/first_pass.h"
#include "winze/discover/leaks.h"
#include "winze/discover/pairs.h"
#include "winze/discover/templates.h"

namespace winze {
namespace {

constexpr std::size_t most_related_columns = 3'000;

// Relations among the columns on both scales, tightest first; and those that give the target away.
std::vector<Relation> all_relations(Search& search, std::vector<std::string>& leaks) {
  const std::vector<std::size_t> columns = search.most_important(search.numeric, most_related_columns);
  std::vector<Relation> relations;
  for (const Scale scale : {Scale::plain, Scale::logarithmic}) {
    if (search.out_of_time()) break;
    const Correlations among(search, columns, std::array{scale});
    for (Relation& relation : find_relations(among, search)) relations.push_back(std::move(relation));
    if (leaks.empty()) leaks = leaking_relations(among, scale, search);
  }
  std::stable_sort(relations.begin(), relations.end(),
                   [](const Relation& a, const Relation& b) { return a.fit > b.fit; });
  return relations;
}

Candidates residual_candidates(Search& search, const std::vector<Relation>& relations) {
  Candidates residuals;
  for (const Relation& relation : relations) {
    Formula residual = relation.residual();
    if (treats_dates_sensibly(residual, search.data.table))
      residuals.push_back(search.candidate(std::move(residual), "residuals"));
  }
  search.score(residuals);
  return residuals;
}

// The user's templates of one variable.
Candidates unary_candidates(Search& search) {
  Candidates candidates;
  for (const Template& form : templates_for(search.options, 1)) {
    for (const std::size_t column : search.numeric) {
      candidates.push_back({substitute(form.pattern, std::array{column_formula(column)}), "shapes"});
    }
  }
  search.score(candidates);
  return candidates;
}

// With the family of pairs left out, differences of dates are still wanted by the family of dates.
bool is_duration(const Candidate& candidate, const Table& table) {
  return table[columns_of(candidate.formula).front()].type() == ColumnType::date;
}

}  // namespace

Candidates pairs_and_deeper(Search& search) {
  Candidates found = pair_candidates(search);
  if (search.options.wants("deep")) append(found, deep_candidates(search, found, {}));
  std::erase_if(found, [&](const Candidate& candidate) { return !search.options.wants(candidate.family); });
  return found;
}

Generated generate_candidates(Search& search) {
  const DiscoveryOptions& options = search.options;
  const auto wanted = [&](std::string_view family) { return options.wants(family) && !search.out_of_time(); };
  Generated found;
  search.progress("relating columns", 0.1);
  const std::vector<Relation> relations = all_relations(search, found.leaks);
  found.dependencies = dependencies_of(relations, search);
  for (std::string& leak : leaking_columns(search)) found.leaks.push_back(std::move(leak));
  const Candidates residuals = options.wants("residuals") ? residual_candidates(search, relations) : Candidates{};

  // Other families grow from pairs, even where pairs themselves are not wanted.
  Candidates pairs;
  if (options.wants("pairs") || wanted("deep") || wanted("dates")) {
    pairs = uses_quick_tests(search) ? quickly_tested_pairs(search) : pair_candidates(search);
  }
  search.progress("trying deeper formulas", 0.6);
  Candidates& all = found.candidates;
  if (wanted("deep")) {
    Candidates shallow = pairs;
    append(shallow, residuals);
    append(all, deep_candidates(search, shallow, relations));
  }
  if (wanted("directions")) append(all, direction_candidates(search));
  if (wanted("components")) {
    const Candidates components = component_candidates(search);
    append(all, component_pairs(search, components));
    append(all, components);
  }
  const Candidates dates = wanted("dates") ? date_candidates(search) : Candidates{};
  if (wanted("counts") || wanted("crosses") || wanted("groups") || wanted("target_means")) {
    search.progress("trying statistics of groups", 0.65);
    Candidates formulas = all;
    append(formulas, pairs);
    append(all, category_candidates(search, dates, formulas));
  }
  for (Candidate& pair : pairs) {
    if (options.wants("dates") && is_duration(pair, search.data.table)) pair.family = "dates";
    if (options.wants(pair.family)) all.push_back(std::move(pair));
  }
  append(all, dates);
  append(all, residuals);
  append(all, unary_candidates(search));
  return found;
}

}  // namespace winze
