#include "winze/data/rows.h"

#include <numeric>

#include "winze/base/random.h"

namespace winze {

Rows all_rows(std::size_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Rows sample_rows(std::size_t rows, std::size_t count, std::uint64_t seed) {
  if (count >= rows) return all_rows(rows);
  Random random{seed, "sample"};
  Rows sample;
  sample.reserve(count);
  for (Row row = 0; sample.size() < count; ++row) {
    if (random.below(rows - row) < count - sample.size()) sample.push_back(row);
  }
  return sample;
}

}  // namespace winze
