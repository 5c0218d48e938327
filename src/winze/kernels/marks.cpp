#include "winze/kernels/marks.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/marks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A bit for each of 64 items, set where `test` holds. Items past the `count` are taken as zeros.
template <class T, class Test>
HWY_INLINE std::uint64_t bits_where(const T* items, std::size_t count, const Test& test) {
  const hn::CappedTag<T, 64> d;
  const std::size_t lanes = hn::Lanes(d);
  std::array<T, 64> padded;
  if (count < 64) {
    std::fill(std::copy_n(items, count, padded.begin()), padded.end(), T{});
    items = padded.data();
  }
  std::uint64_t word = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 64; i += lanes) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(d, test(d, hn::LoadU(d, items + i)), bytes.data());
    // Reading more bytes than were just written would stall.
#pragma GCC unroll 8
    for (std::size_t bit = 0; bit < lanes; bit += 8) word |= std::uint64_t{bytes[bit / 8]} << (i + bit);
  }
  return count < 64 ? word & ((std::uint64_t{1} << count) - 1) : word;
}

std::vector<std::uint32_t> find_all_marks(std::string_view text, std::array<char, 4> marks) {
  const auto is_mark = [&](auto d, auto bytes) HWY_ATTR {
    const auto is = [&](char mark) HWY_ATTR { return hn::Eq(bytes, hn::Set(d, static_cast<std::uint8_t>(mark))); };
    return hn::Or(hn::Or(is(marks[0]), is(marks[1])), hn::Or(is(marks[2]), is(marks[3])));
  };
  std::vector<std::uint64_t> words((text.size() + 63) / 64);
  std::size_t count = 0;
  for (std::size_t w = 0; w < words.size(); ++w) {
    words[w] = bits_where(reinterpret_cast<const std::uint8_t*>(text.data()) + 64 * w, text.size() - 64 * w, is_mark);
    count += std::popcount(words[w]);
  }
  // Eight are written at a time, needed or not, so that the loop's end is easy to foresee.
  std::vector<std::uint32_t> positions(count + 8);
  std::uint32_t* next = positions.data();
  for (std::size_t w = 0; w < words.size(); ++w) {
    std::uint64_t word = words[w];
    std::uint32_t* out = next;
    for (next += std::popcount(word); out < next; out += 8) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i, word &= word - 1) out[i] = 64 * w + std::countr_zero(word);
    }
  }
  positions.resize(count);
  return positions;
}

std::size_t mark_all_known(const double* values, std::size_t count, std::uint8_t* bits) {
  std::size_t known = 0;
  for (std::size_t i = 0; i < count; i += 64) {
    const std::uint64_t word = bits_where(values + i, count - i, [](auto, auto v) HWY_ATTR { return hn::Eq(v, v); });
    known += std::popcount(word);
#pragma GCC unroll 8
    for (std::size_t bit = 0; bit < 64; bit += 8) {
      if (i + bit < count) bits[(i + bit) / 8] = word >> bit;
    }
  }
  return count - known;
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(find_all_marks);
HWY_EXPORT(mark_all_known);

std::vector<std::uint32_t> find_marks(std::string_view text, std::array<char, 4> marks) {
  return HWY_DYNAMIC_DISPATCH(find_all_marks)(text, marks);
}

std::size_t mark_known(std::span<const double> values, std::uint8_t* bits) {
  return HWY_DYNAMIC_DISPATCH(mark_all_known)(values.data(), values.size(), bits);
}

}  // namespace winze
#endif
