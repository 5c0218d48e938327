#include "winze/discover/identifiers.h"

#include <algorithm>
#include <cctype>

#include "winze/base/sort.h"

namespace winze {
namespace {

// "id", "ID", "customer_id", "customerID" and "CustomerId", but not "paid" or "ACID".
bool is_named_as_identifier(std::string_view name) {
  const auto is = [&](int (*kind)(int), std::size_t at) { return kind(static_cast<unsigned char>(name[at])) != 0; };
  if (!name.ends_with("id") && !name.ends_with("Id") && !name.ends_with("ID")) return false;
  const std::size_t start = name.size() - 2;
  return start == 0 || !is(std::isalpha, start - 1) || (name[start] == 'I' && is(std::islower, start - 1));
}

}  // namespace

bool is_identifier(const Column& column, std::size_t source_rows) {
  constexpr std::size_t fewest_rows = 30;
  if (column.size() < fewest_rows || (column.type() != ColumnType::number && !column.is_category())) return false;
  const std::span<const double> values = column.values();
  if (!std::all_of(values.begin(), values.end(),
                   [](double value) { return std::isnan(value) || value == std::floor(value); }))
    return false;
  std::vector<double> sorted = sorted_values(values);
  const auto known = static_cast<double>(sorted.size());
  const auto distinct = static_cast<double>(std::unique(sorted.begin(), sorted.end()) - sorted.begin());
  if (known < 0.9 * static_cast<double>(values.size()) || distinct < 0.95 * known) return false;
  if (column.is_category() || is_named_as_identifier(column.name())) return true;
  const double range = sorted.back() - sorted.front();
  const bool chance_would_repeat = known * known > 20 * range;
  return distinct == known && range < 1.5 * (chance_would_repeat ? static_cast<double>(source_rows) : known);
}

}  // namespace winze
