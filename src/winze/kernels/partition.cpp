#include "winze/kernels/partition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/partition.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

std::size_t deal(const std::uint32_t* rows, std::size_t count, const std::int32_t* keys, std::int32_t low,
                 std::int32_t high, std::uint32_t* left, std::uint32_t* right) {
  const hn::ScalableTag<std::uint32_t> u;
  const hn::RebindToSigned<decltype(u)> d;
  std::size_t lefts = 0;
  std::size_t i = 0;
  for (; i + hn::Lanes(u) <= count; i += hn::Lanes(u)) {
    const auto key = hn::LoadU(d, keys + i);
    const auto outside = hn::RebindMask(u, hn::Or(hn::Lt(key, hn::Set(d, low)), hn::Gt(key, hn::Set(d, high))));
    const auto some = hn::LoadU(u, rows + i);
    hn::StoreU(hn::Compress(some, outside), u, right + i - lefts);
    hn::StoreU(hn::Compress(some, hn::Not(outside)), u, left + lefts);
    lefts += hn::Lanes(u) - hn::CountTrue(u, outside);
  }
  for (; i < count; ++i) {
    const std::uint32_t row = rows[i];
    right[i - lefts] = row;
    left[lefts] = row;
    lefts += static_cast<std::size_t>(keys[i] >= low) & static_cast<std::size_t>(keys[i] <= high);
  }
  return lefts;
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(deal);

std::size_t deal_rows(std::span<const std::uint32_t> rows, const std::int32_t* keys, std::int32_t low,
                      std::int32_t high, std::uint32_t* left, std::uint32_t* right) {
  return HWY_DYNAMIC_DISPATCH(deal)(rows.data(), rows.size(), keys, low, high, left, right);
}

}  // namespace winze
#endif
