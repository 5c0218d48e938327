#include "winze/model/additive.h"

#include <algorithm>
#include "winze/data/read_columns.h"

namespace winze {

Matrix additive_scores(const Table& table, std::span<const double> base, AddTerm add_term, Context& context) {
  Matrix scores(table.rows(), base.size());
  context.for_blocks(table.rows(), 512, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t group = 32;  // neighbours share the cache lines of a row-major array
    Matrix values(std::min(group, table.width()), end - begin);
    Matrix sums(base.size(), end - begin);
    for (std::size_t k = 0; k < base.size(); ++k) std::fill_n(sums.row(k).begin(), values.columns, base[k]);
    for (std::size_t column = 0; column < table.width(); ++column) {
      if (column % group == 0) {
        const auto some = std::span(table.columns()).subspan(column, std::min(group, table.width() - column));
        read_columns(some, begin, end, values.values.data(), values.columns);
      }
      for (std::size_t k = 0; k < base.size(); ++k) add_term(column, k, values.row(column % group), sums.row(k));
    }
    for (std::size_t i = 0; i < values.columns; ++i) {
      for (std::size_t k = 0; k < base.size(); ++k) {
        scores(begin + i, k) = std::isnan(sums(k, i)) ? base[k] : std::clamp(sums(k, i), -largest_score, largest_score);
      }
    }
  });
  return scores;
}

}  // namespace winze
