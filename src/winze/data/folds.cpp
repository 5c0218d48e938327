#include "winze/data/folds.h"

#include <algorithm>

#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/base/statistics.h"
#include "winze/base/text.h"
#include "winze/data/units.h"

namespace winze {
namespace {

// Deals whole units to parts with the given shares of the rows, keeping each class's shares as well.
std::vector<int> deal_units(const Dataset& data, const std::vector<double>& shares, std::uint64_t seed) {
  const Units units = inseparable_units(data);
  const std::size_t unit_count = count_units(units);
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

// A unit with rows on both sides of a cut in time is kept on one of them, drawn at random: a third are tested.
void part_units(Fold& fold, const Units& units, std::uint64_t seed) {
  constexpr std::uint8_t trained = 1;
  constexpr std::uint8_t tested = 2;
  std::vector<std::uint8_t> sides(units.size());
  for (const Row row : fold.train) sides[units[row]] |= trained;
  for (const Row row : fold.test) sides[units[row]] |= tested;
  Rows on_both = all_rows(sides.size());
  std::erase_if(on_both, [&](Row unit) { return sides[unit] != (trained | tested); });
  Random{seed, "units across time"}.shuffle(on_both);
  for (std::size_t i = 0; i < on_both.size(); ++i) sides[on_both[i]] = i % 3 == 0 ? tested : trained;
  std::erase_if(fold.train, [&](Row row) { return sides[units[row]] == tested; });
  std::erase_if(fold.test, [&](Row row) { return sides[units[row]] == trained; });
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

bool can_split(const Dataset& data) {
  return data.rows() >= 2 && (data.groups.empty() || varies(data.groups)) && (data.time.empty() || varies(data.time));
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

}  // namespace winze
