#pragma once

#include "winze/discover/pair_forms.h"
#include "winze/formula/statistics.h"

namespace winze {

// Where the typical row's group is smaller, its own target shows through the group's mean.
inline constexpr std::size_t group_size_for_target = 50;

// Some formulas whose values part the rows into groups, and the statistics of those groups that were tried.
struct Key {
  std::vector<Formula> parts;
  Scores parents = {};
  Grouping grouping = {};
  std::size_t typical_size = 0;
  Candidates candidates = {};

  std::size_t levels() const { return grouping.sizes.size(); }
  // The most that its target means gain against the first baseline that knows the columns.
  double promise(const Scorer& scorer) const {
    double best = 0;
    for (const Candidate& candidate : candidates) best = std::max(best, candidate.gain(scorer.informed()));
    return best;
  }
};

class KeySearch {
 public:
  explicit KeySearch(Search& search);

  // Groups the rows by each key, and scores its count and target means.
  void open(std::vector<Key>& keys);
  // Scores each subject's mean and deviation within an open key's groups, and its place in them.
  void add_group_statistics(Key& key, std::span<const Parent> subjects) const;

 private:
  void add(Key& key, Formula formula, std::string_view family, std::vector<double> values, const Scores& parents) const;
  void add_count(Key& key, std::string_view family) const;
  void add_target_means(Key& key, std::string_view family) const;

  Search& search_;
  const Dataset& data_;
  std::vector<std::pair<std::string, std::vector<double>>> targets_;
};

}  // namespace winze
