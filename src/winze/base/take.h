#pragma once

#include <numeric>
#include <type_traits>
#include <vector>

#include "winze/base/matrix.h"

// Parts of a list or a matrix, by position.
namespace winze {

// 0, 1, ... count - 1.
inline std::vector<std::size_t> all_positions(std::size_t count) {
  std::vector<std::size_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

template <class Items, class Positions>
auto items_at(const Items& items, const Positions& positions) {
  std::vector<typename Items::value_type> chosen;
  if constexpr (std::is_arithmetic_v<typename Items::value_type>) {
    chosen.resize(positions.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = items[positions[i]];
  } else {
    chosen.reserve(positions.size());
    for (const auto position : positions) chosen.push_back(items[position]);
  }
  return chosen;
}

template <class Positions>
Matrix submatrix(const Matrix& matrix, const Positions& rows, const Positions& columns) {
  Matrix part(rows.size(), columns.size());
  for (std::size_t i = 0; i < part.rows; ++i) {
    for (std::size_t j = 0; j < part.columns; ++j) part(i, j) = matrix(rows[i], columns[j]);
  }
  return part;
}

}  // namespace winze
