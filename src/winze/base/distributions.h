#pragma once

// A tail is the probability of a value above the one given. NaN, or degrees of freedom of 0 or less, give NaN.
namespace winze {

double t_tail(double t, double freedom);
double f_tail(double f, double numerator_freedom, double denominator_freedom);
double chi_square_tail(double statistic, double freedom);

// The value that has `probability`, strictly between 0 and 1, below it.
double normal_quantile(double probability);
double t_quantile(double probability, double freedom);

// Unlike std::lgamma, safe on many threads.
double log_gamma(double x);

}  // namespace winze
