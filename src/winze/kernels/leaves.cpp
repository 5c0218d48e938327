#include "winze/kernels/leaves.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/leaves.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

using Bytes = hn::CappedTag<std::int8_t, leaf_block / 4>;

HWY_INLINE hn::Mask<Bytes> is_in(const ByteSet& set, hn::Vec<Bytes> bytes) {
  const Bytes d;
  const hn::RebindToUnsigned<Bytes> u;
  const auto x = hn::BitCast(u, bytes);
#if HWY_TARGET == HWY_SCALAR
  const auto byte = hn::Set(u, set[hn::GetLane(x) / 8]);
  const auto bit = hn::Set(u, 1 << (hn::GetLane(x) % 8));
#else
  alignas(16) static constexpr std::array<std::uint8_t, 16> bits{1, 2, 4, 8, 16, 32, 64, 128};
  const auto place = hn::And(hn::ShiftRight<3>(x), hn::Set(u, 15));
  const auto byte = hn::IfThenElse(hn::RebindMask(u, hn::Lt(bytes, hn::Zero(d))),
                                   hn::TableLookupBytes(hn::LoadDup128(u, set.data() + 16), place),
                                   hn::TableLookupBytes(hn::LoadDup128(u, set.data()), place));
  const auto bit = hn::TableLookupBytes(hn::LoadDup128(u, bits.data()), hn::And(x, hn::Set(u, 7)));
#endif
  return hn::RebindMask(d, hn::TestBit(byte, bit));
}

void sweep_splits(std::span<const ByteSplit> splits, const ByteSet* sets, const std::int8_t* bytes,
                  std::int8_t* leaves) {
  const Bytes d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t first = 0; first < leaf_block; first += 4 * lanes) {
    auto at0 = hn::Zero(d), at1 = at0, at2 = at0, at3 = at0;
    for (const ByteSplit& split : splits) {
      const std::int8_t* column = bytes + split.column * leaf_block + first;
      const auto from = hn::Set(d, static_cast<std::int8_t>(split.from));
      const auto to = hn::Set(d, static_cast<std::int8_t>(split.to));
      const auto move_all = [&](const auto& goes_right) HWY_ATTR {
        const auto moved = [&](hn::Vec<Bytes> at, std::size_t part) HWY_ATTR {
          return hn::IfThenElse(hn::And(hn::Eq(at, from), goes_right(hn::LoadU(d, column + part * lanes))), to, at);
        };
        at0 = moved(at0, 0);
        at1 = moved(at1, 1);
        at2 = moved(at2, 2);
        at3 = moved(at3, 3);
      };
      if (split.set < 0) {
        const auto shift = hn::Set(d, split.shift);
        const auto limit = hn::Set(d, split.limit);
        move_all([&](hn::Vec<Bytes> x) HWY_ATTR { return hn::Gt(hn::Add(x, shift), limit); });
      } else {
        move_all([&](hn::Vec<Bytes> x) HWY_ATTR { return is_in(sets[split.set], x); });
      }
    }
    hn::StoreU(at0, d, leaves + first);
    hn::StoreU(at1, d, leaves + first + lanes);
    hn::StoreU(at2, d, leaves + first + 2 * lanes);
    hn::StoreU(at3, d, leaves + first + 3 * lanes);
  }
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(sweep_splits);

void find_leaves(std::span<const ByteSplit> splits, const ByteSet* sets, const std::uint8_t* bytes,
                 std::uint8_t* leaves) {
  HWY_DYNAMIC_DISPATCH(sweep_splits)
  (splits, sets, reinterpret_cast<const std::int8_t*>(bytes), reinterpret_cast<std::int8_t*>(leaves));
}

}  // namespace winze
#endif
