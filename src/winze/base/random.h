#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>
#include <utility>

namespace winze {

// A bijection in which every input bit moves every output bit.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// A stream that belongs to one work item, so that results do not depend on which thread draws from it:
// `Random random{seed, "bootstrap", tree_index}`. The standard distributions differ between compilers; these do not.
class Random {
 public:
  constexpr Random(std::uint64_t seed, std::string_view purpose, std::uint64_t item = 0) : state_(scramble(seed)) {
    for (const char letter : purpose) state_ = state_ * 131 + static_cast<unsigned char>(letter);
    state_ = scramble(scramble(state_) + item);
  }

  constexpr std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  // In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  // In [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class Items>
  void shuffle(Items&& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace winze
