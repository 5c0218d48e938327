#include "winze/data/units.h"

#include <algorithm>
#include <array>

#include "winze/base/key_index.h"

namespace winze {
namespace {

std::vector<std::uint64_t> row_hashes(const Dataset& data) {
  std::vector<std::uint64_t> hashes(data.rows());
  std::array<double, 256> block{};
  for (std::size_t first = 0; first < data.rows(); first += block.size()) {
    const std::size_t count = std::min(block.size(), data.rows() - first);
    for (std::size_t i = 0; i < count; ++i) hashes[first + i] = scramble(key_bits(data.y[first + i]) + 1);
    for (const Column& column : data.table.columns()) {
      column.read(first, {block.data(), count});
      for (std::size_t i = 0; i < count; ++i) hashes[first + i] = scramble(hashes[first + i] + key_bits(block[i]));
    }
  }
  return hashes;
}

// Whether distinct rows would often match in every column, were the columns independent. The column that tells rows
// apart best is left out: rows that follow from one column, as from a product's code, are not copies.
bool alike_by_chance(const Dataset& data, const Rows& distinct) {
  constexpr double rare = 0.05;
  constexpr std::size_t fewest_distinct = 30;
  constexpr std::size_t sampled_rows = 2'000;
  if (distinct.size() < fewest_distinct) return true;
  const Rows sample = sample_rows(distinct.size(), sampled_rows, 0);
  const auto count = static_cast<double>(sample.size());
  auto expected_matches = static_cast<double>(distinct.size());
  double left_out = 1;
  for (std::size_t j = 0; j < data.table.width() && expected_matches >= rare; ++j) {
    std::vector<std::uint64_t> values;
    for (const Row i : sample) values.push_back(key_bits(data.table[j][distinct[i]]));
    std::sort(values.begin(), values.end());
    double pairs = 0;
    for (std::size_t i = 1, run = 0; i < values.size(); ++i) {
      run = values[i] == values[i - 1] ? run + 1 : 0;
      pairs += static_cast<double>(run);
    }
    const double chance = 2 * pairs / (count * (count - 1));
    expected_matches *= std::max(chance, left_out);
    left_out = std::min(chance, left_out);
  }
  return expected_matches >= rare;
}

}  // namespace

Units inseparable_units(const Dataset& data) {
  if (!data.groups.empty()) return number_keys(data.groups).numbers;
  NumberedKeys distinct = number_keys(row_hashes(data));
  if (distinct.firsts.size() < data.rows() && alike_by_chance(data, distinct.firsts)) return all_rows(data.rows());
  return std::move(distinct.numbers);
}

std::size_t count_units(const Units& units) {
  return units.empty() ? 0 : *std::max_element(units.begin(), units.end()) + 1;
}

}  // namespace winze
