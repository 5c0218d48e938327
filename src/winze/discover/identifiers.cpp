#include "winze/discover/identifiers.h"

#include <algorithm>
#include <array>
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

// What pandas, R and Polars call the row numbers that they save; "column_1" is a file's first column with no name.
bool is_named_as_row_number(std::string_view name) {
  std::string letters;
  for (const unsigned char letter : name) {
    if (letter > 127 || std::isalnum(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  constexpr std::array names{"column1", "unnamed0", "indexlevel0", "index", "row", "rowid", "rownr", "rownumber"};
  return std::find(names.begin(), names.end(), letters) != names.end();
}

// A quick look that spares most columns the sort.
bool starts_with_repeats(std::span<const double> values) {
  std::vector<double> first = sorted_values(values.first(std::min<std::size_t>(values.size(), 1'000)));
  const auto known = std::ssize(first);
  return 2 * (std::unique(first.begin(), first.end()) - first.begin()) < known;
}

// The column's rows were taken from a table of `source_rows`, so a running number may have gaps.
Identifier judge(const Column& column, double source_rows) {
  constexpr std::size_t fewest_rows = 30;
  if (column.size() < fewest_rows || (column.type() != ColumnType::number && !column.is_category()))
    return Identifier::no;
  const std::span<const double> values = column.values();
  const auto is_whole = [](double value) { return std::isnan(value) || value == std::floor(value); };
  if (starts_with_repeats(values) || !std::all_of(values.begin(), values.end(), is_whole)) return Identifier::no;
  std::vector<double> sorted = sorted_values(values);
  const auto known = static_cast<double>(sorted.size());
  const auto distinct = static_cast<double>(std::unique(sorted.begin(), sorted.end()) - sorted.begin());
  if (known < 0.9 * static_cast<double>(values.size()) || distinct < 0.95 * known) return Identifier::no;
  if (column.is_category() || is_named_as_identifier(column.name())) return Identifier::certain;
  if (distinct < known) return Identifier::no;
  if (is_named_as_row_number(column.name()) && sorted.front() >= 0 && sorted.back() < 100 * source_rows)
    return Identifier::certain;
  const double range = sorted.back() - sorted.front();
  const bool chance_would_repeat = known * known > 20 * range;
  // A sample keeps the rows' order, and chance would not put many in order either.
  const bool counts_rows = chance_would_repeat || std::is_sorted(values.begin(), values.end());
  return range < 1.5 * (counts_rows ? source_rows : known) ? Identifier::running_number : Identifier::no;
}

}  // namespace

std::vector<Identifier> find_identifiers(const Dataset& data, Context& context) {
  const std::size_t rows = data.source_rows.empty() ? data.rows() : data.source_rows.back() + 1;
  const auto source_rows = static_cast<double>(std::max(rows, data.sampled_from));
  std::vector<Identifier> found(data.table.width());
  context.for_each(found.size(), [&](std::size_t j) { found[j] = judge(data.table[j], source_rows); });
  return found;
}

}  // namespace winze
