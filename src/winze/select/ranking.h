#pragma once

#include "winze/select/lasso_path.h"

namespace winze {

// A figure for each column, missing where it does not apply.
struct Figures {
  std::string name;
  std::vector<double> values;
};

// Every list but `order` is in the table's order.
struct Ranking {
  std::string method;
  std::string measure;  // what the scores are, such as "Pearson correlation"
  std::vector<std::string> names = {};
  std::vector<double> scores = {};
  std::vector<std::size_t> order = {};  // the best column first
  bool lower_is_better = false;
  bool is_signed = false;             // so that size is what counts
  std::vector<double> p_values = {};  // empty where there is no test
  std::vector<double> adjusted = {};  // by Benjamini and Hochberg
  std::vector<Figures> details = {};

  // Of pairs and auto: each column's best partner, or -1; and the columns that pass no test alone but one in a pair.
  std::vector<std::int32_t> partners = {};
  std::vector<std::size_t> only_in_combination = {};

  std::optional<LassoPath> path = {};           // of lasso
  std::optional<double> joint_divergence = {};  // of divergence, where the columns together have a Gaussian density

  // A score as a number of which more is better.
  double merit(double score) const { return is_signed ? std::abs(score) : lower_is_better ? -score : score; }
  std::vector<double> merits() const;
};

// Fills in the names, the adjusted p-values and, unless it is there, the order.
Ranking completed(Ranking ranking, const Dataset& data);

// The false-discovery rate at which each p-value would just be kept.
std::vector<double> benjamini_hochberg(std::span<const double> p_values);

}  // namespace winze
