#include "winze/select/cells.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/data/bins.h"

namespace winze {
namespace {

// Ascending; nothing if there are more than `most`.
std::optional<std::vector<double>> few_values(std::span<const double> values, std::size_t most) {
  std::vector<double> distinct;
  if (most >= values.size()) {
    distinct = sorted_values(values);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    return distinct;
  }
  for (const double value : values) {
    const auto place = std::lower_bound(distinct.begin(), distinct.end(), value);
    if (std::isnan(value) || (place != distinct.end() && *place == value)) continue;
    if (distinct.size() == most) return std::nullopt;
    distinct.insert(place, value);
  }
  return distinct;
}

}  // namespace

Cells make_cells(std::span<const double> values, bool is_category, std::span<const double> counts, double total,
                 const CellOptions& options) {
  constexpr double rows_per_value = 20;
  const double few = std::max(std::min(16.0, total / 2), total / rows_per_value);
  Cells cells{std::vector<std::uint32_t>(values.size()), 1};
  if (is_category) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!std::isnan(values[row])) cells.codes[row] = static_cast<std::uint32_t>(values[row]) + 1;
      cells.count = std::max<std::size_t>(cells.count, cells.codes[row] + 1);
    }
    cells.discrete = options.discrete.value_or(static_cast<double>(cells.count - 1) <= std::max(few, 2.0));
    return cells;
  }
  const auto most = static_cast<std::size_t>(options.bins ? *options.bins : std::clamp(few, 2.0, 256.0));
  if (const auto distinct = few_values(values, options.discrete == true ? values.size() : most)) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (std::isnan(values[row])) continue;
      cells.codes[row] = 1 + (std::lower_bound(distinct->begin(), distinct->end(), values[row]) - distinct->begin());
    }
    cells.count += distinct->size();
    cells.discrete = options.discrete.value_or(true);
    return cells;
  }
  const int bins =
      options.bins.value_or(static_cast<int>(std::clamp(std::min(2 * std::cbrt(total), total / 10), 2.0, 64.0)));
  const BinnedColumn binned = bin_column(Column(ColumnSpec{}, {values.begin(), values.end()}), counts, bins);
  std::copy_n(binned.narrow(), values.size(), cells.codes.begin());
  cells.count = binned.bins();
  cells.discrete = false;
  return cells;
}

}  // namespace winze
