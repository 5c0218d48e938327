#pragma once

#include <cstddef>
#include <span>

namespace winze {

// Linear combinations of some columns, one for each output: a matrix product whose sums run in a fixed order.
template <class In, class Out>
struct Combinations {
  std::span<const In* const> columns;
  const Out* factors = nullptr;  // that of column j in output k is factors[k * per_output + j * per_column]
  std::size_t per_output = 0;
  std::size_t per_column = 1;
  Out* out = nullptr;  // output k starts at out[k * stride]
  std::size_t stride = 0;
  std::size_t outputs = 1;
  Out sign = 1;
};

// Adds each combination, times the sign, to values `begin` to `end` of its output. The arithmetic is that of `Out`.
// Values of the columns before `begin` may be read, but are not used.
void add_combinations(const Combinations<double, double>& job, std::size_t begin, std::size_t end);
void add_combinations(const Combinations<float, double>& job, std::size_t begin, std::size_t end);
void add_combinations(const Combinations<float, float>& job, std::size_t begin, std::size_t end);

}  // namespace winze
