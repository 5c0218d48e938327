#include "winze/data/folds.h"

#include <algorithm>
#include <array>
#include <bit>

#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/base/text.h"

namespace winze {
namespace {

using Units = std::vector<std::uint32_t>;

std::uint64_t bits_of(double value) { return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0); }

std::vector<std::uint64_t> row_hashes(const Dataset& data) {
  std::vector<std::uint64_t> hashes(data.rows());
  std::array<double, 256> block{};
  for (std::size_t first = 0; first < data.rows(); first += block.size()) {
    const std::size_t count = std::min(block.size(), data.rows() - first);
    for (std::size_t i = 0; i < count; ++i) hashes[first + i] = scramble(bits_of(data.y[first + i]) + 1);
    for (const Column& column : data.table.columns()) {
      column.read(first, {block.data(), count});
      for (std::size_t i = 0; i < count; ++i) hashes[first + i] = scramble(hashes[first + i] + bits_of(block[i]));
    }
  }
  return hashes;
}

// Numbers equal keys alike, in order of first appearance; `firsts` gets each number's first row.
template <class Key>
Units number_keys(const std::vector<Key>& keys, Rows& firsts) {
  constexpr std::uint32_t vacant = ~std::uint32_t{0};
  Units slots(std::bit_ceil(2 * keys.size() + 1), vacant);
  Units units(keys.size());
  for (Row row = 0; row < keys.size(); ++row) {
    std::size_t slot = scramble(keys[row]) & (slots.size() - 1);
    while (slots[slot] != vacant && keys[firsts[slots[slot]]] != keys[row]) slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] == vacant) {
      slots[slot] = static_cast<std::uint32_t>(firsts.size());
      firsts.push_back(row);
    }
    units[row] = slots[slot];
  }
  return units;
}

// Whether distinct rows would often match in every column, were the columns independent. The column that tells rows
// apart best is left out: rows that follow from one column, as from a product's code, are not copies.
bool alike_by_chance(const Dataset& data, const Rows& distinct) {
  constexpr double rare = 0.05;
  constexpr std::size_t fewest_distinct = 30;
  if (distinct.size() < fewest_distinct) return true;
  const Rows sample = sample_rows(distinct.size(), 2'000, 0);
  const auto count = static_cast<double>(sample.size());
  auto expected_matches = static_cast<double>(distinct.size());
  double left_out = 1;
  for (std::size_t j = 0; j < data.table.width() && expected_matches >= rare; ++j) {
    std::vector<std::uint64_t> values;
    for (const Row i : sample) values.push_back(bits_of(data.table[j][distinct[i]]));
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

// Deals whole units to parts with the given shares of the rows, keeping each class's shares as well.
std::vector<int> deal_units(const Dataset& data, const std::vector<double>& shares, std::uint64_t seed) {
  const Units units = inseparable_units(data);
  const std::size_t unit_count = *std::max_element(units.begin(), units.end()) + 1;
  std::vector<std::uint32_t> size(unit_count);
  std::vector<std::uint32_t> label(unit_count);
  for (Row row = 0; row < data.rows(); ++row) {
    ++size[units[row]];
    if (data.target.is_classification()) label[units[row]] = static_cast<std::uint32_t>(data.y[row]);
  }
  std::vector<Rows> units_of_class(data.target.outputs());
  for (Row unit = 0; unit < unit_count; ++unit) units_of_class[label[unit]].push_back(unit);

  Random random{seed, "folds"};
  std::vector<double> filled(shares.size());
  std::vector<int> part_of_unit(unit_count);
  for (Rows& members : units_of_class) {
    random.shuffle(members);
    for (const Row unit : members) {
      const auto emptiest = std::min_element(filled.begin(), filled.end()) - filled.begin();
      part_of_unit[unit] = static_cast<int>(emptiest);
      filled[emptiest] += size[unit] / shares[emptiest];
    }
  }
  std::vector<int> parts(data.rows());
  for (Row row = 0; row < data.rows(); ++row) parts[row] = part_of_unit[units[row]];
  return parts;
}

// Cuts time into stretches with the given shares of the rows. Equal times stay together.
std::vector<int> cut_time(const Dataset& data, const std::vector<double>& shares) {
  const std::vector<double> sorted = sorted_values(data.time);
  const double second_time = *std::upper_bound(sorted.begin(), sorted.end(), sorted.front());
  std::vector<double> starts;
  double before = 0;
  for (std::size_t part = 1; part < shares.size(); ++part) {
    before += shares[part - 1];
    const auto position = static_cast<std::size_t>(before * static_cast<double>(sorted.size()));
    starts.push_back(std::max(second_time, sorted[std::min(position, sorted.size() - 1)]));
  }
  std::vector<int> parts;
  for (const double time : data.time) {
    parts.push_back(static_cast<int>(std::upper_bound(starts.begin(), starts.end(), time) - starts.begin()));
  }
  return parts;
}

// A unit with rows on both sides of a cut in time is kept on one of them, drawn at random.
void part_units(Fold& fold, const Units& units, std::uint64_t seed) {
  std::vector<std::uint8_t> sides(units.size());
  for (const Row row : fold.train) sides[units[row]] |= 1;
  for (const Row row : fold.test) sides[units[row]] |= 2;
  Rows on_both = all_rows(sides.size());
  std::erase_if(on_both, [&](Row unit) { return sides[unit] != 3; });
  Random{seed, "units across time"}.shuffle(on_both);
  for (std::size_t i = 0; i < on_both.size(); ++i) sides[on_both[i]] = i % 3 == 0 ? 2 : 1;
  std::erase_if(fold.train, [&](Row row) { return sides[units[row]] == 2; });
  std::erase_if(fold.test, [&](Row row) { return sides[units[row]] == 1; });
}

std::vector<Fold> split(const Dataset& data, const std::vector<double>& shares, int first_tested, std::uint64_t seed) {
  std::vector<Fold> folds;
  const bool timed = !data.time.empty();
  if (can_split(data)) {
    const std::vector<int> parts = timed ? cut_time(data, shares) : deal_units(data, shares, seed);
    const Units units = timed ? inseparable_units(data) : Units{};
    for (int tested = first_tested; tested < std::ssize(shares); ++tested) {
      Fold fold;
      for (Row row = 0; row < data.rows(); ++row) {
        if (parts[row] == tested) {
          fold.test.push_back(row);
        } else if (!timed || parts[row] < tested) {
          fold.train.push_back(row);
        }
      }
      if (timed) part_units(fold, units, seed);
      if (!fold.train.empty() && !fold.test.empty()) folds.push_back(std::move(fold));
    }
  }
  require(!folds.empty(), "cannot set rows aside for testing: the data has {}{}{}", counted(data.rows(), "sample"),
          data.groups.empty() ? "" : ", in too few groups", timed ? ", at too few distinct times" : "");
  return folds;
}

}  // namespace

std::vector<std::uint32_t> inseparable_units(const Dataset& data) {
  Rows firsts;
  if (!data.groups.empty()) return number_keys(data.groups, firsts);
  Units units = number_keys(row_hashes(data), firsts);
  if (firsts.size() < data.rows() && alike_by_chance(data, firsts)) return all_rows(data.rows());
  return units;
}

bool can_split(const Dataset& data) {
  const auto varies = [](const auto& values) {
    return values.empty() || std::any_of(values.begin(), values.end(), [&](auto value) { return value != values[0]; });
  };
  return data.rows() >= 2 && varies(data.groups) && varies(data.time);
}

std::vector<Fold> make_folds(const Dataset& data, int count, std::uint64_t seed) {
  require(count >= 2, "cross-validation needs at least 2 folds; got {}", count);
  const int untested = data.time.empty() ? 0 : 1;
  const std::size_t parts = std::min<std::size_t>(count, data.rows()) + untested;
  return split(data, std::vector<double>(parts, 1.0 / static_cast<double>(parts)), untested, seed);
}

Fold make_holdout(const Dataset& data, double test_share, std::uint64_t seed) {
  return std::move(split(data, {1 - test_share, test_share}, 1, seed).front());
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
