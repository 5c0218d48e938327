#pragma once

#include <cstddef>

namespace winze {

// Turns x into (x - mean) * factor, or into `fill` where that is not finite in the type that it is stored as.
struct Scaling {
  double mean = 0;
  double factor = 1;
  double fill = 0;
};

// `In` and `Out` are each float or double; the arithmetic is in doubles. `out` may be `values`.
template <class In, class Out>
void standardize(const In* values, std::size_t count, const Scaling& scaling, Out* out);

}  // namespace winze
