#include "winze/model/additive.h"

#include <algorithm>

namespace winze {

Matrix additive_scores(const Table& table, std::span<const double> base, AddTerm add_term, Context& context) {
  Matrix scores(table.rows(), base.size());
  context.for_blocks(table.rows(), 512, [&](std::size_t begin, std::size_t end) {
    std::vector<double> values(end - begin);
    Matrix sums(base.size(), values.size());
    for (std::size_t k = 0; k < base.size(); ++k) std::fill_n(sums.row(k).begin(), values.size(), base[k]);
    for (std::size_t column = 0; column < table.width(); ++column) {
      table[column].read(begin, values);
      for (std::size_t k = 0; k < base.size(); ++k) add_term(column, k, values, sums.row(k));
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (std::size_t k = 0; k < base.size(); ++k) {
        scores(begin + i, k) = std::isnan(sums(k, i)) ? base[k] : std::clamp(sums(k, i), -largest_score, largest_score);
      }
    }
  });
  return scores;
}

}  // namespace winze
