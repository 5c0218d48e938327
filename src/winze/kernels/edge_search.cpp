#include "winze/kernels/edge_search.h"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/edge_search.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

constexpr std::size_t fan_out = 16;

void find_places(const std::vector<std::vector<double>>& levels, const double* values, std::size_t count,
                 std::uint32_t* HWY_RESTRICT places) {
  const double* top = levels.back().data();
  const auto keys = std::lower_bound(top, top + fan_out, std::numeric_limits<double>::infinity()) - top;
  for_lanes(count, [&](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::int32_t, decltype(d)> narrow;
    const auto x = hn::LoadU(d, values + i);
    auto below = hn::Zero(d);
    for (std::ptrdiff_t k = 0; k < keys; ++k) {
      below = hn::Add(below, hn::IfThenElseZero(hn::Lt(hn::Set(d, top[k]), x), hn::Set(d, 1.0)));
    }
    if (levels.size() == 1) below = hn::IfThenZeroElse(hn::IsNaN(x), hn::Add(below, hn::Set(d, 1.0)));
    hn::StoreU(hn::DemoteTo(narrow, below), narrow, reinterpret_cast<std::int32_t*>(places + i));
  });

  const hn::CappedTag<double, fan_out> d;
  for (std::size_t level = levels.size() - 1; level-- > 0;) {
    const double* level_keys = levels[level].data();
    for (std::size_t i = 0; i < count; ++i) {
      const auto x = hn::Set(d, values[i]);
      const std::size_t first = places[i] * fan_out;
      std::size_t place = first + static_cast<std::size_t>(level == 0 && values[i] == values[i]);
      HWY_UNROLL(8)
      for (std::size_t k = 0; k < fan_out; k += hn::Lanes(d)) {
        place += hn::CountTrue(d, hn::Lt(hn::LoadU(d, level_keys + first + k), x));
      }
      places[i] = static_cast<std::uint32_t>(place);
    }
  }
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(find_places);

EdgeSearch::EdgeSearch(std::span<const double> edges) {
  constexpr std::size_t fan_out = HWY_NAMESPACE::fan_out;
  std::vector<double> keys(edges.begin(), edges.end());
  do {
    keys.resize((keys.size() / fan_out + 1) * fan_out, std::numeric_limits<double>::infinity());
    const std::vector<double>& level = levels_.emplace_back(std::move(keys));
    keys = {};
    for (std::size_t next = fan_out; next < level.size(); next += fan_out) keys.push_back(level[next - 1]);
  } while (!keys.empty());
}

void EdgeSearch::find(std::span<const double> values, std::uint32_t* places) const {
  HWY_DYNAMIC_DISPATCH(find_places)(levels_, values.data(), values.size(), places);
}

}  // namespace winze
#endif
