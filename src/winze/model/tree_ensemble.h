#pragma once

#include "winze/model/link.h"
#include "winze/model/model.h"
#include "winze/model/tree.h"

namespace winze {

enum class EnsembleKind { tree, bagging, forest, adaboost, boosting };

// Every model made of trees. A row's scores are `base` plus its leaf's values in each tree, added in the trees' order;
// learning rates and votes are already folded into the leaves.
class TreeEnsemble final : public Model {
 public:
  // Checks every index and size, so that a damaged file is refused here.
  TreeEnsemble(Schema schema, TargetSpec target, EnsembleKind kind, std::vector<Tree> trees, std::vector<double> base,
               Link link);

  EnsembleKind kind() const { return kind_; }
  const std::vector<Tree>& trees() const { return trees_; }
  const std::vector<double>& base() const { return base_; }
  Link link() const { return link_; }

  // Before the link, for a table that has the model's schema.
  Matrix scores(const Table& table, Context& context) const;
  Matrix predict_conformed(const Table& table, Context& context) const override;

 private:
  struct Engines;  // the trees laid out for prediction, at first use

  EnsembleKind kind_;
  std::vector<Tree> trees_;
  std::vector<double> base_;
  Link link_;
  std::shared_ptr<Engines> engines_;
};

}  // namespace winze
