#include "winze/learn/bags.h"

#include <algorithm>
#include <numeric>

#include "winze/base/take.h"
#include "winze/learn/draw.h"

namespace winze {
namespace {

// A count from 1 to `total`, a share of it (rounded down, as scikit-learn does), or none for all; else nothing.
std::optional<std::size_t> amount_of(const OptionValue& given, std::size_t total) {
  if (std::holds_alternative<std::monostate>(given)) return total;
  if (const auto* count = std::get_if<std::int64_t>(&given)) {
    if (*count >= 1 && static_cast<std::size_t>(*count) <= total) return *count;
  } else if (const auto* share = std::get_if<double>(&given)) {
    if (*share > 0 && *share <= 1) return std::max<std::size_t>(1, *share * static_cast<double>(total));
  }
  return {};
}

std::size_t rows_drawn(const Dataset& data, const ForestOptions& options) {
  const std::optional<std::size_t> count = amount_of(options.max_samples, data.rows());
  require(count.has_value(), "max_samples must be a count from 1 to {}, a share up to 1.0, or none; got {}",
          data.rows(), to_text(options.max_samples));
  return count.value_or(0);
}

// With replacement, and with each row's chance in proportion to its class's weight.
std::vector<std::uint32_t> counts_by_class(const Dataset& data, const OptionValue& class_weight, std::size_t draws,
                                           Random& random) {
  const std::vector<double> factors = class_factors(data, class_weight);
  std::vector<double> ends(data.rows());
  for (std::size_t row = 0; row < ends.size(); ++row) ends[row] = factors[static_cast<std::size_t>(data.y[row])];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::uint32_t> counts(data.rows());
  for (std::size_t i = 0; i < draws; ++i) {
    ++counts[std::upper_bound(ends.begin(), ends.end() - 1, random.uniform() * ends.back()) - ends.begin()];
  }
  return counts;
}

std::vector<std::uint32_t> even_counts(std::size_t units, std::size_t draws, bool replaces, Random& random) {
  std::vector<std::uint32_t> counts(units);
  if (replaces) {
    for (std::size_t i = 0; i < draws; ++i) ++counts[random.below(units)];
  } else {
    for (const std::uint32_t unit : draw(all_rows(units), draws, random)) counts[unit] = 1;
  }
  return counts;
}

}  // namespace

void check_draws(const Dataset& data, const ForestOptions& options) {
  columns_drawn(data, options);
  const bool leaves_rows_out = rows_drawn(data, options) < data.rows() || options.bootstrap;

  require(leaves_rows_out || !options.needs_unseen_rows(),
          "oob_score and weighted voting need rows that a member did not draw: turn bootstrap on or lower max_samples");
}

bool draws_by_class(const Dataset& data, const ForestOptions& options) {
  return options.bootstrap && data.groups.empty() && !std::holds_alternative<std::monostate>(options.class_weight);
}

std::vector<std::uint32_t> bag_counts(const Dataset& data, const ForestOptions& options, std::size_t tree) {
  const std::size_t draws = rows_drawn(data, options);
  Random random{options.seed, "bag", tree};
  if (draws_by_class(data, options)) return counts_by_class(data, options.class_weight, draws, random);
  if (data.groups.empty()) return even_counts(data.rows(), draws, options.bootstrap, random);
  const Units group_of = inseparable_units(data);
  const std::size_t groups = count_units(group_of);
  const std::size_t groups_drawn = share_of(static_cast<double>(draws) / static_cast<double>(data.rows()), groups);
  return items_at(even_counts(groups, groups_drawn, options.bootstrap, random), group_of);
}

Rows undrawn_rows(std::span<const std::uint32_t> counts, const Units& units) {
  const auto unit_of = [&](Row row) { return units.empty() ? row : units[row]; };
  Rows rows = all_rows(counts.size());
  std::vector<std::uint32_t> draws(counts.size());
  for (const Row row : rows) draws[unit_of(row)] += counts[row];
  std::erase_if(rows, [&](Row row) { return draws[unit_of(row)] > 0; });
  return rows;
}

std::size_t columns_drawn(const Dataset& data, const ForestOptions& options) {
  const std::size_t width = data.table.width();
  if (const auto* rule = std::get_if<std::string>(&options.max_features)) {
    const auto all = static_cast<double>(std::max<std::size_t>(width, 2));
    if (*rule == "auto" && !data.target.is_classification()) return width;
    if (*rule == "auto" || *rule == "sqrt") return static_cast<std::size_t>(std::sqrt(all));
    if (*rule == "log2") return static_cast<std::size_t>(std::log2(all));
  }
  const std::optional<std::size_t> count = amount_of(options.max_features, width);
  require(count.has_value(),
          "max_features must be a count from 1 to {}, a share up to 1.0, auto, sqrt, log2 or none; got {}", width,
          to_text(options.max_features));
  return count.value_or(0);
}

std::vector<std::uint32_t> tree_columns(const Dataset& data, const ForestOptions& options, std::size_t tree) {
  Random random{options.seed, "tree columns", tree};
  std::vector<std::uint32_t> columns = draw(all_rows(data.table.width()), columns_drawn(data, options), random);
  std::sort(columns.begin(), columns.end());
  return columns;
}

}  // namespace winze
