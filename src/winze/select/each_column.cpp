#include "winze/select/each_column.h"

#include <algorithm>

#include "winze/base/matrix.h"
#include "winze/data/read_columns.h"

namespace winze {

void each_column(const Table& table, Context& context, FunctionRef<void(std::size_t, std::span<const double>)> use) {
  // Neighbours in a row-major array share cache lines, so they are read together.
  const std::size_t together =
      table.rows() > 4'000'000 ? 1 : std::clamp<std::size_t>(table.width() / context.threads(), 1, 8);
  context.for_blocks(table.width(), together, [&](std::size_t begin, std::size_t end) {
    const auto columns = std::span(table.columns()).subspan(begin, end - begin);
    const bool dense = std::all_of(columns.begin(), columns.end(), [](const Column& c) { return c.is_dense(); });
    Matrix copies(dense ? 0 : columns.size(), table.rows());
    if (!dense) read_columns(columns, 0, table.rows(), copies.values.data(), table.rows());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      context.progress("scoring columns", begin + j, table.width());
      use(begin + j, dense ? columns[j].values() : copies.row(j));
    }
  });
}

}  // namespace winze
