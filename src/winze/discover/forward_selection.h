#pragma once

#include "winze/discover/linear_gains.h"
#include "winze/discover/search.h"

namespace winze {

// The rows on which a pool is first thinned.
inline constexpr std::size_t first_look_rows = 3'072;

// A linear model of some columns that takes in features, each for what it adds to those before.
class ForwardSelection {
 public:
  // `columns` has the search's rows.
  ForwardSelection(const Search& search, Dataset columns);

  // Takes up to `count` of the pool, and returns the finalists. None taken means that none is worth it.
  Candidates take_best(const Candidates& pool, std::size_t count);

  const Matrix& scores() const { return scores_; }

  std::vector<Feature> features;

 private:
  std::vector<Summary> load(LinearGains& gains, const Candidates& pool) const;
  double worth(const LinearGains& gains, const Candidates& pool, std::size_t i) const;
  Rows by_worth(const LinearGains& gains, const Candidates& pool) const;
  Candidates thinned(const Candidates& pool) const;
  void adopt(const Candidate& candidate, const Summary& summary, double gain);
  void refit();

  const Search& search_;
  Dataset model_;  // the columns, then the features so far
  std::vector<std::vector<float>> design_;
  Matrix scores_;
};

}  // namespace winze
