#include "winze/base/statistics.h"

#include <limits>

namespace winze {

std::size_t count_known(std::span<const double> values) {
  return std::count_if(values.begin(), values.end(), [](double value) { return !std::isnan(value); });
}

double mean_of_known(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::isnan(value) ? 0 : value;
  return sum / static_cast<double>(count_known(values));
}

double sample_deviation(std::span<const double> values) {
  const std::size_t count = count_known(values);
  if (count < 2) return std::numeric_limits<double>::quiet_NaN();
  const double mean = mean_of_known(values);
  double squares = 0;
  for (const double value : values) squares += std::isnan(value) ? 0 : (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(count - 1));
}

double standard_error_of_mean(std::span<const double> values) {
  return sample_deviation(values) / std::sqrt(static_cast<double>(count_known(values)));
}

}  // namespace winze
