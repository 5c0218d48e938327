#pragma once

#include "winze/select/column_scores.h"

// Scores that follow from means and variances, for every column at once. Rows where a column is missing are left out
// of its score, and a column with nothing to go by scores 0. Without `p_values` those are left missing.
namespace winze {

// With a numeric target or two classes.
std::vector<TestResult> pearson_tests(const Outcome& outcome, bool p_values, Context& context);
std::vector<TestResult> spearman_tests(const Outcome& outcome, bool p_values, Context& context);

// Welch's t: positive where class `first` of two has the larger mean.
std::vector<TestResult> t_tests(const Outcome& outcome, std::size_t first, bool p_values, Context& context);

// ANOVA of a column by class, or of a numeric target by a category's levels; else the F of a straight line.
std::vector<TestResult> f_tests(const Outcome& outcome, bool p_values, Context& context);

}  // namespace winze
