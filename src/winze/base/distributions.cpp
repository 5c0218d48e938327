#include "winze/base/distributions.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <numbers>

namespace winze {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<policies::promote_double<false>, policies::domain_error<policies::ignore_error>,
                                policies::overflow_error<policies::ignore_error>,
                                policies::evaluation_error<policies::ignore_error>>;

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

// Bisection to the last bit. Quantiles are rarely asked for, and Boost's own inverses take long to compile.
template <class Tail>
double invert(const Tail& tail, double wanted) {
  if (std::isnan(tail(1.0)) || !(wanted > 0 && wanted < 1)) return undefined;
  double low = 0;
  double high = 1;
  while (tail(high) > wanted) high *= 2;
  for (int step = 0; step < 200; ++step) {
    const double middle = (low + high) / 2;
    if (middle == low || middle == high) break;
    (tail(middle) > wanted ? low : high) = middle;
  }
  return low;
}

}  // namespace

double t_tail(double t, double freedom) {
  const double beyond = f_tail(t * t, 1, freedom) / 2;
  return t > 0 ? beyond : 1 - beyond;
}

double f_tail(double f, double numerator_freedom, double denominator_freedom) {
  if (std::isnan(f) || !(numerator_freedom > 0 && denominator_freedom > 0)) return undefined;
  if (f <= 0 || std::isinf(f)) return f <= 0 ? 1 : 0;
  const double scaled = numerator_freedom * f;
  const double total = scaled + denominator_freedom;
  // The smaller argument is the one that keeps its digits.
  return scaled < denominator_freedom
             ? boost::math::ibetac(numerator_freedom / 2, denominator_freedom / 2, scaled / total, Policy{})
             : boost::math::ibeta(denominator_freedom / 2, numerator_freedom / 2, denominator_freedom / total,
                                  Policy{});
}

double chi_square_tail(double statistic, double freedom) {
  if (std::isnan(statistic) || !(freedom > 0)) return undefined;
  if (statistic <= 0 || std::isinf(statistic)) return statistic <= 0 ? 1 : 0;
  return boost::math::gamma_q(freedom / 2, statistic / 2, Policy{});
}

double normal_quantile(double probability) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, Policy{});
}

double t_quantile(double probability, double freedom) {
  const double size = invert([&](double t) { return t_tail(t, freedom); }, std::min(probability, 1 - probability));
  return probability < 0.5 ? -size : size;
}

double log_gamma(double x) { return boost::math::lgamma(x, Policy{}); }

}  // namespace winze
