#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

// Plain summaries of a list of values.
namespace winze {

inline bool all_finite(std::span<const double> values) {
  return std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
}

// Whether any two differ.
template <class Values>
bool varies(const Values& values) {
  return std::adjacent_find(values.begin(), values.end(), std::not_equal_to<>()) != values.end();
}

std::size_t count_known(std::span<const double> values);

// These leave out NaN, such as a metric on a fold where it is undefined. They give NaN if too few values are left.
double mean_of_known(std::span<const double> values);
double sample_deviation(std::span<const double> values);
double standard_error_of_mean(std::span<const double> values);

}  // namespace winze
