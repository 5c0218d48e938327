#pragma once

#include "winze/model/model.h"

namespace winze {

struct Member {
  ModelPtr model;     // has the committee's target, and reads some of its columns by name
  double weight = 0;  // the members' weights add up to 1
};

// Bagged models of any kind. The prediction is the weighted sum, in the members' order, of their predictions or, if
// `counts_votes`, of a 1 for each one's most probable class.
class Committee final : public Model {
 public:
  Committee(Schema schema, TargetSpec target, std::vector<Member> members, bool counts_votes);

  const std::vector<Member>& members() const { return members_; }
  bool counts_votes() const { return counts_votes_; }

  Matrix predict_conformed(const Table& table, Context& context) const override;

 private:
  std::vector<Member> members_;
  bool counts_votes_;
};

// Adds one member's say on one row to `sum`.
void add_vote(std::span<const double> prediction, double weight, bool counts_votes, std::span<double> sum);

}  // namespace winze
