#pragma once

#include "winze/discover/correlations.h"

namespace winze {

// left = constant + sum of coefficient * right, on the plain or the logarithmic scale.
struct Relation {
  Scale scale;
  std::size_t left_column;
  std::vector<Term> right;  // of columns, or of abs(column) where a power needs it
  double constant = 0;      // on the logarithmic scale, the factor
  double fit = 0;
  Formula left;

  std::vector<std::size_t> columns() const;
  Formula right_side() const;
  // What varies while the relation holds: `b - 2.7 * a`, or `waste / light^2`.
  Formula residual() const;
};

// The relation of `left` to the few variables that determine it best, with constants as short as the fit allows.
// `with_left` are its correlations with the variables.
std::optional<Relation> relate(const Variable& left, std::vector<double> with_left, const Correlations& among,
                               std::size_t most_terms, const Dataset& data);

// For each column, its relation to up to three others and to the closest one; tightest first.
std::vector<Relation> find_relations(const Correlations& among, const Search& search);

// The tight ones, each set of columns once.
std::vector<Dependency> dependencies_of(std::vector<Relation> relations, Search& search);

}  // namespace winze
