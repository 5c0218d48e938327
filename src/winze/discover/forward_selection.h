#pragma once

#include "winze/discover/linear_gains.h"
#include "winze/discover/offers.h"

namespace winze {

// A linear model of some columns that takes in features, each for what it adds to those before.
class ForwardSelection {
 public:
  // `columns` has the search's rows.
  ForwardSelection(const Search& search, Dataset columns);

  // Takes up to `count` of the pool, and returns the finalists. None taken means that none is worth it.
  Offers take_best(const Offers& pool, std::size_t count);

  const Matrix& scores() const { return scores_; }

  std::vector<Feature> features;

 private:
  double worth(const LinearGains& gains, const Offers& pool, std::size_t i) const;
  Rows by_worth(const LinearGains& gains, const Offers& pool) const;
  Offers thinned(const Offers& pool) const;
  void adopt(const Candidate& candidate, const Summary& summary, double gain);
  void refit();

  const Search& search_;
  Dataset model_;  // the columns, then the features so far
  std::vector<std::vector<float>> design_;
  Matrix scores_;
};

}  // namespace winze
