#include "winze/formula/statistics.h"

#include <algorithm>
#include <set>

#include "winze/base/sort.h"
#include "winze/base/statistics.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/rounding.h"

namespace winze {
namespace {

constexpr std::size_t most_entries = 20'000;
constexpr std::size_t fewest_rows = 5;            // behind a statistic of a column
constexpr std::size_t fewest_target_rows = 20;    // behind a statistic that could tell of the target
constexpr std::size_t fewest_target_groups = 10;  // of the user's groups, likewise
constexpr double prior_rows = 20;                 // how far a target mean is shrunk toward the overall one
constexpr std::size_t rank_quantiles = 15;

struct Moments {
  std::size_t rows = 0;
  double weight = 0;
  double weight_squares = 0;
  double sum = 0;
  double squares = 0;

  void add(double value, double row_weight) {
    ++rows;
    weight += row_weight;
    weight_squares += row_weight * row_weight;
    sum += row_weight * value;
    squares += row_weight * value * value;
  }
  void add(const Moments& other) {
    rows += other.rows;
    weight += other.weight;
    sum += other.sum;
    squares += other.squares;
  }
  double mean() const { return sum / weight; }
  double deviation() const { return std::sqrt(std::max(0.0, squares / weight - mean() * mean())); }
  double effective_rows() const { return rows == 0 ? 0 : weight * weight / weight_squares; }
};

// Moments are taken about `origin`, so that the variance of large, close values survives.
std::vector<Moments> moments_by_group(const Grouping& grouping, std::span<const double> subject, double origin,
                                      const Dataset& data) {
  std::vector<Moments> moments(grouping.sizes.size());
  for (std::size_t row = 0; row < subject.size(); ++row) {
    const std::uint32_t group = grouping.group_of_row[row];
    if (group != Grouping::none && !std::isnan(subject[row]))
      moments[group].add(subject[row] - origin, data.weight(row));
  }
  return moments;
}

double first_known(std::span<const double> values) {
  const auto found = std::find_if(values.begin(), values.end(), [](double value) { return !std::isnan(value); });
  return found == values.end() ? 0 : *found;
}

// Weights often follow the target, so those of a few rows are not stored.
GroupValues counts(const Grouping& grouping, const Dataset& data) {
  GroupValues result{1, std::vector<double>(grouping.sizes.size()), 1};
  for (std::size_t row = 0; row < data.rows(); ++row) {
    const std::uint32_t group = grouping.group_of_row[row];
    if (group != Grouping::none)
      result.values[group] += grouping.sizes[group] < fewest_target_rows ? 1 : data.weight(row);
  }
  for (std::size_t group = 0; group < grouping.sizes.size(); ++group) {
    if (grouping.sizes[group] == 1) result.values[group] = missing;
  }
  return result;
}

std::vector<std::size_t> user_groups_by_key(const Grouping& grouping, const Dataset& data) {
  std::vector<std::set<std::uint32_t>> seen(grouping.sizes.size());
  for (std::size_t row = 0; row < data.groups.size(); ++row) {
    const std::uint32_t group = grouping.group_of_row[row];
    if (group != Grouping::none && seen[group].size() < fewest_target_groups) seen[group].insert(data.groups[row]);
  }
  std::vector<std::size_t> sizes;
  sizes.reserve(seen.size());
  for (const auto& groups : seen) sizes.push_back(groups.size());
  return sizes;
}

// The overall mean is of the stored keys alone, and all values are rounded: else subtraction would give away the
// target of the few rows that were left out.
GroupValues target_means(const Grouping& grouping, std::span<const double> target, const Dataset& data) {
  const double origin = first_known(target);
  std::vector<Moments> moments = moments_by_group(grouping, target, origin, data);
  const auto user_groups = data.groups.empty() ? std::vector<std::size_t>{} : user_groups_by_key(grouping, data);
  Moments all;
  for (std::size_t group = 0; group < moments.size(); ++group) {
    const bool safe = moments[group].effective_rows() > fewest_target_rows - 0.5 &&
                      (user_groups.empty() || user_groups[group] >= fewest_target_groups);
    if (!safe) moments[group] = {};
    all.add(moments[group]);
  }
  GroupValues result{1, std::vector<double>(moments.size(), missing), 0};
  if (all.rows == 0) return result;
  const double grain = all.deviation() / 1'000;
  const double prior_weight = prior_rows * all.weight / static_cast<double>(all.rows);
  result.fallback = rounded(origin + all.mean(), grain);
  for (std::size_t group = 0; group < moments.size(); ++group) {
    if (moments[group].rows == 0) continue;
    const double shrunk = (moments[group].sum + prior_weight * all.mean()) / (moments[group].weight + prior_weight);
    result.values[group] = rounded(origin + shrunk, grain);
  }
  return result;
}

GroupValues column_moments(Statistic statistic, const Grouping& grouping, std::span<const double> subject,
                           const Dataset& data) {
  const double origin = first_known(subject);
  const auto value_of = [&](const Moments& of) {
    return defined(statistic == Statistic::mean ? origin + of.mean() : of.deviation());
  };
  GroupValues result;
  Moments all;
  for (const Moments& group : moments_by_group(grouping, subject, origin, data)) {
    result.values.push_back(group.rows >= fewest_rows ? value_of(group) : missing);
    all.add(group);
  }
  result.fallback = value_of(all);
  return result;
}

GroupValues quantiles(const Grouping& grouping, std::span<const double> subject, const Dataset& data) {
  std::vector<std::vector<std::pair<double, double>>> members(grouping.sizes.size());
  for (std::size_t row = 0; row < subject.size(); ++row) {
    const std::uint32_t group = grouping.group_of_row[row];
    if (group != Grouping::none && !std::isnan(subject[row]))
      members[group].emplace_back(subject[row], data.weight(row));
  }
  GroupValues result{rank_quantiles, std::vector<double>(members.size() * rank_quantiles, missing)};
  for (std::size_t group = 0; group < members.size(); ++group) {
    auto& values = members[group];
    if (values.size() < fewest_target_rows) continue;
    std::sort(values.begin(), values.end());
    double total = 0;
    for (const auto& member : values) total += member.second;
    double passed = 0;
    std::size_t next = 0;
    for (const auto& [value, weight] : values) {
      passed += weight;
      for (; next < rank_quantiles && passed * (rank_quantiles + 1) >= total * static_cast<double>(next + 1); ++next) {
        result.values[group * rank_quantiles + next] = value;
      }
    }
  }
  return result;
}

Lookup frozen(const Lookup& kind, const Grouping& grouping, const GroupValues& summary) {
  const std::size_t width = grouping.key_width;
  Rows groups = all_rows(grouping.sizes.size());
  std::erase_if(groups, [&](Row group) { return std::isnan(summary.values[group * summary.width]); });
  if (groups.size() > most_entries) {
    sort_highest_first(groups, [&](Row group) { return grouping.sizes[group]; });
    groups.resize(most_entries);
  }
  const auto key = [&](Row group) { return grouping.keys.begin() + group * width; };
  std::sort(groups.begin(), groups.end(),
            [&](Row a, Row b) { return std::lexicographical_compare(key(a), key(a + 1), key(b), key(b + 1)); });
  Lookup lookup{kind.statistic, width, summary.width, {}, {}, summary.fallback, kind.label};
  for (const Row group : groups) {
    lookup.keys.insert(lookup.keys.end(), key(group), key(group + 1));
    const auto values = summary.values.begin() + group * summary.width;
    lookup.values.insert(lookup.values.end(), values, values + summary.width);
  }
  return lookup;
}

}  // namespace

std::size_t Grouping::typical_size() const {
  std::vector<std::uint32_t> sorted = sizes;
  std::sort(sorted.rbegin(), sorted.rend());
  std::size_t rows = 0;
  for (const std::uint32_t size : sorted) {
    rows += size;
    if (2 * rows >= group_of_row.size()) return size;
  }
  return 0;
}

Grouping group_rows(std::span<const Formula> keys, const Table& table) {
  const std::size_t width = keys.size();
  std::vector<std::vector<double>> values(width);
  std::vector<const double*> parts(width);
  for (std::size_t k = 0; k < width; ++k) parts[k] = (values[k] = evaluate(keys[k], table)).data();
  std::vector<std::uint64_t> hashes(table.rows());
  hash_keys(parts, hashes);
  Grouping grouping{width, {}, std::vector<std::uint32_t>(table.rows(), Grouping::none)};
  KeyIndex index(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::any_of(parts.begin(), parts.end(), [&](const double* part) { return std::isnan(part[row]); })) continue;
    const std::uint32_t group = index.insert(
        hashes[row], [&](std::size_t earlier) { return has_key(parts, row, &grouping.keys[earlier * width]); });
    if (group == grouping.sizes.size()) {
      grouping.sizes.push_back(0);
      for (const double* part : parts) grouping.keys.push_back(part[row] + 0.0);
    }
    grouping.group_of_row[row] = group;
    ++grouping.sizes[group];
  }
  return grouping;
}

std::size_t GroupValues::stored() const { return count_known(values) / width; }

std::vector<double> GroupValues::by_row(const Grouping& grouping) const {
  std::vector<double> filled = values;
  std::replace_if(
      filled.begin(), filled.end(), [](double value) { return std::isnan(value); }, fallback);
  filled.push_back(fallback);
  std::vector<double> rows(grouping.group_of_row.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row] = filled[std::min<std::size_t>(grouping.group_of_row[row], values.size())];
  }
  return rows;
}

GroupValues summarise(Statistic statistic, const Grouping& grouping, std::span<const double> subject,
                      const Dataset& data) {
  if (statistic == Statistic::count) return counts(grouping, data);
  if (statistic == Statistic::target_mean) return target_means(grouping, subject, data);
  if (statistic == Statistic::rank) return quantiles(grouping, subject, data);
  return column_moments(statistic, grouping, subject, data);
}

std::vector<double> target_values(const Dataset& data, const std::string& label) {
  const std::vector<std::string>& classes = data.target.classes;
  if (label.empty() && classes.size() <= 2) return data.y;
  require(!label.empty(), "with {} classes a target mean needs a class, as in target_mean(`{}` by key)", classes.size(),
          classes.back());
  const auto found = std::find(classes.begin(), classes.end(), label);
  require(found != classes.end(), R"(target "{}" has no class "{}")", data.target.name, label);
  const auto wanted = static_cast<double>(found - classes.begin());
  std::vector<double> values;
  for (const double y : data.y) values.push_back(y == wanted ? 1 : 0);
  return values;
}

Formula statistic_formula(Statistic statistic, std::vector<Formula> keys, std::optional<Formula> subject,
                          std::string label) {
  Lookup lookup{statistic, keys.size()};
  lookup.label = std::move(label);
  if (subject) keys.push_back(std::move(*subject));
  return lookup_formula(std::move(lookup), std::move(keys));
}

Formula fit_statistics(const Formula& formula, const Dataset& data) {
  Formula fitted{formula.op, formula.column, formula.constant};
  for (const Formula& operand : formula.operands) fitted.operands.push_back(fit_statistics(operand, data));
  if (formula.op != Op::lookup) return fitted;
  const Lookup& kind = *formula.lookup;
  const Grouping grouping = group_rows(std::span(fitted.operands).first(kind.key_width), data.table);
  std::vector<double> subject;
  if (has_subject(kind.statistic)) subject = evaluate(fitted.operands.back(), data.table);
  if (kind.statistic == Statistic::target_mean) subject = target_values(data, kind.label);
  return lookup_formula(frozen(kind, grouping, summarise(kind.statistic, grouping, subject, data)),
                        std::move(fitted.operands));
}

}  // namespace winze
