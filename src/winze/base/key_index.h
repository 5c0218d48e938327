#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "winze/base/random.h"

namespace winze {

// Numbers distinct keys from 0, in order of first appearance. The caller keeps the keys, and `is_key(number)` says
// whether the one with that number is the one sought. It never grows, and makes no node for each key.
class KeyIndex {
 public:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  KeyIndex() : KeyIndex(0) {}
  // More slots for each key make the search for an absent one shorter.
  explicit KeyIndex(std::size_t most_keys, std::size_t slots_per_key = 2)
      : slots_(std::bit_ceil(slots_per_key * most_keys + 1), absent) {}

  template <class IsKey>
  std::uint32_t find(std::uint64_t hash, const IsKey& is_key) const {
    return slots_[slot_of(hash, is_key)];
  }

  // A new key gets the next number.
  template <class IsKey>
  std::uint32_t insert(std::uint64_t hash, const IsKey& is_key) {
    std::uint32_t& number = slots_[slot_of(hash, is_key)];
    if (number == absent) number = keys_++;
    return number;
  }

 private:
  template <class IsKey>
  std::size_t slot_of(std::uint64_t hash, const IsKey& is_key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = hash & mask;
    while (slots_[slot] != absent && !is_key(slots_[slot])) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<std::uint32_t> slots_;
  std::uint32_t keys_ = 0;
};

// The same for equal values, both zeros included, and for every NaN.
inline std::uint64_t key_bits(double value) {
  return std::bit_cast<std::uint64_t>(std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value + 0.0);
}

struct NumberedKeys {
  std::vector<std::uint32_t> numbers;  // of each key
  std::vector<std::uint32_t> firsts;   // where each number first stands
};

template <class Integer>
NumberedKeys number_keys(const std::vector<Integer>& keys) {
  KeyIndex index(keys.size());
  std::vector<std::uint32_t> numbers(keys.size());
  std::vector<std::uint32_t> firsts;
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    numbers[i] = index.insert(scramble(keys[i]), [&](std::uint32_t known) { return keys[firsts[known]] == keys[i]; });
    if (numbers[i] == firsts.size()) firsts.push_back(i);
  }
  return {std::move(numbers), std::move(firsts)};
}

}  // namespace winze
