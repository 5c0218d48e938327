#pragma once

#include "winze/data/folds.h"
#include "winze/discover/shortlist.h"

namespace winze {

// How much the boosters of one trial used a member of the contest.
struct MemberUse {
  std::size_t member;
  double gain = 0;
  double votes = 0;  // the same with each tree counted alike, so that the first few trees do not decide
};

struct Standings {
  std::vector<MemberUse> uses;  // of the members that any tree used, by falling gain
  double loss = 0;

  // Up to `count` members: by votes, but a handful by gain.
  std::vector<std::size_t> leaders(std::size_t count) const;
};

// Fits boosters on the columns and some of its members, in folds of the search's rows.
class Contest {
 public:
  // The search's rows can be split.
  explicit Contest(const Search& search);

  // Returns their numbers as members.
  std::vector<std::size_t> enter(std::vector<Listed> entrants);
  const Listed& operator[](std::size_t member) const { return members_[member]; }

  Standings run(std::span<const std::size_t> members) const;
  // That of the search's strongest baseline, on the rows that `run` tests.
  double baseline_loss() const;

 private:
  const Search& search_;
  Bins columns_;
  std::vector<Fold> folds_;
  std::vector<Listed> members_;
  std::vector<Bins> members_by_fold_;
};

}  // namespace winze
