#include "winze/data/fingerprint.h"

#include <algorithm>
#include <bit>

#include "winze/base/random.h"

namespace winze {
namespace {

constexpr std::size_t marked_rows = 32;

std::uint64_t with_value(std::uint64_t hash, double value) {
  const float rounded = static_cast<float>(value) + 0.0F;  // adding zero turns -0 into 0
  return hash * 0x9e3779b97f4a7c15 + (std::isnan(value) ? 1 : scramble(std::bit_cast<std::uint32_t>(rounded)));
}

std::uint64_t finished(std::uint64_t hash) { return scramble(hash) >> 11; }

std::uint64_t row_hash(const Table& table, std::size_t row) {
  std::uint64_t hash = 0;
  for (const Column& column : table.columns()) hash = with_value(hash, column[row]);
  return finished(hash);
}

}  // namespace

Fingerprint fingerprint(const Dataset& data) {
  Rows rows(std::min(marked_rows, data.rows()));
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i * data.rows() / rows.size();
  Fingerprint print{data.rows(), std::vector<std::uint64_t>(rows.size())};
  for (const Column& column : data.table.columns()) {
    for (std::size_t i = 0; i < rows.size(); ++i) print.hashes[i] = with_value(print.hashes[i], column[rows[i]]);
  }
  for (std::uint64_t& hash : print.hashes) hash = finished(hash);
  return print;
}

double share_found(const Fingerprint& known, const Table& table) {
  std::vector<std::uint64_t> absent = known.hashes;
  std::sort(absent.begin(), absent.end());
  for (std::size_t row = 0; row < table.rows() && !absent.empty(); ++row) {
    const auto [first, last] = std::equal_range(absent.begin(), absent.end(), row_hash(table, row));
    absent.erase(first, last);
  }
  if (known.hashes.empty()) return 0;
  return 1 - static_cast<double>(absent.size()) / static_cast<double>(known.hashes.size());
}

}  // namespace winze
