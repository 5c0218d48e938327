#include "winze/base/sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

namespace winze {
namespace {

// A position in the low half, and the leading bits of its value's key in the high half.
using Entry = std::uint64_t;

// Orders as the doubles do, with both zeros alike.
std::uint64_t key_of(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);
  return static_cast<std::uint64_t>(bits ^ ((bits >> 63) | std::numeric_limits<std::int64_t>::min()));
}

void insertion_sort(const double* values, std::span<std::uint32_t> order) {
  for (std::size_t i = 1; i < order.size(); ++i) {
    const std::uint32_t moving = order[i];
    std::size_t place = i;
    for (; place > 0 && values[order[place - 1]] > values[moving]; --place) order[place] = order[place - 1];
    order[place] = moving;
  }
}

// Sorts on three digits of the keys, then settles each run that those digits could not tell apart.
template <int DigitBits>
void radix_sort(const double* values, std::span<std::uint32_t> order);

void sort_positions(const double* values, std::span<std::uint32_t> order) {
  if (order.size() <= 24) return insertion_sort(values, order);
  if (order.size() <= 8192) return radix_sort<8>(values, order);
  radix_sort<10>(values, order);
}

template <int DigitBits>
void radix_sort(const double* values, std::span<std::uint32_t> order) {
  constexpr int digits = 3;
  const auto digit = [](Entry entry, int place) { return (entry >> (32 + place * DigitBits)) % (1U << DigitBits); };
  std::uint64_t low = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t high = 0;
  for (const std::uint32_t position : order) {
    low = std::min(low, key_of(values[position]));
    high = std::max(high, key_of(values[position]));
  }
  if (low == high) return;
  const int dropped_bits = std::max(0, 64 - std::countl_zero(high - low) - digits * DigitBits);

  const std::size_t count = order.size();
  const std::unique_ptr<Entry[]> memory(new Entry[2 * count]);
  Entry* from = memory.get();
  Entry* to = from + count;
  std::array<std::array<std::uint32_t, 1U << DigitBits>, digits> starts{};
  for (std::size_t i = 0; i < count; ++i) {
    const Entry entry = (key_of(values[order[i]]) - low) >> dropped_bits << 32 | order[i];
    from[i] = entry;
    ++starts[0][digit(entry, 0)];
    ++starts[1][digit(entry, 1)];
    ++starts[2][digit(entry, 2)];
  }
  for (int place = 0; place < digits; ++place) {
    auto& next = starts[place];
    if (next[digit(from[0], place)] == count) continue;
    std::uint32_t total = 0;
    for (std::uint32_t& start : next) total += std::exchange(start, total);
    for (std::size_t i = 0; i < count; ++i) to[next[digit(from[i], place)]++] = from[i];
    std::swap(from, to);
  }
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
    do {
      order[end] = static_cast<std::uint32_t>(from[end]);
    } while (++end < count && (from[end] ^ from[begin]) >> 32 == 0);
    if (end - begin > 1 && dropped_bits > 0) sort_positions(values, order.subspan(begin, end - begin));
  }
}

}  // namespace

std::vector<std::uint32_t> sort_order(std::span<const double> values) {
  std::vector<std::uint32_t> order(values.size());
  std::size_t present = 0;
  for (std::uint32_t position = 0; position < values.size(); ++position) {
    order[present] = position;
    present += static_cast<std::size_t>(!std::isnan(values[position]));
  }
  order.resize(present);
  sort_positions(values.data(), order);
  return order;
}

std::vector<double> sorted_values(std::span<const double> values) {
  const std::vector<std::uint32_t> order = sort_order(values);
  std::vector<double> sorted(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) sorted[i] = values[order[i]];
  return sorted;
}

std::vector<double> ranks(std::span<const double> values, std::span<const double> weights) {
  const std::vector<std::uint32_t> order = sort_order(values);
  std::vector<double> result(values.size(), std::numeric_limits<double>::quiet_NaN());
  double below = 0;
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    double tied = 0;
    do {
      tied += weights.empty() ? 1 : weights[order[end]];
    } while (++end < order.size() && values[order[end]] == values[order[begin]]);
    for (std::size_t i = begin; i < end; ++i) result[order[i]] = below + (tied + 1) / 2;
    below += tied;
  }
  return result;
}

std::vector<std::size_t> highest_first(std::span<const double> values) {
  std::vector<std::size_t> order = all_positions(values.size());
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return values[a] > values[b]; });
  return order;
}

std::vector<std::size_t> largest_first(std::span<const double> values) {
  std::vector<double> sizes;
  for (const double value : values) sizes.push_back(std::abs(value));
  return highest_first(sizes);
}

}  // namespace winze
