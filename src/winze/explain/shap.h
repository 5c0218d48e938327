#pragma once

#include <map>

#include "winze/explain/importance.h"
#include "winze/kernels/shap.h"
#include "winze/model/tree_ensemble.h"

namespace winze {

// For each row and score, `base` plus the row's values is the model's score before its link.
struct ShapValues {
  std::vector<std::string> names;
  std::vector<double> base;  // of each score: its mean over the training rows
  Matrix values;             // a row holds the first name's value for each score, then the second's

  double at(std::size_t row, std::size_t name, std::size_t score) const {
    return values(row, name * base.size() + score);
  }
};

// Exact Shapley values of a tree ensemble, where an unknown column divides a row by the training weight of the
// branches. Making one reads every tree, so keep it for further rows. A row's values do not depend on the rows beside
// it.
class TreeShap {
 public:
  TreeShap(const TreeEnsemble& model, Context& context);
  TreeShap(const TreeShap&) = delete;
  TreeShap& operator=(const TreeShap&) = delete;

  // Columns are matched by name.
  ShapValues explain(const Table& table, Context& context) const;

 private:
  // Trees that are summed apart from the others, which fixes the order of sums however the work is divided.
  struct Batch {
    std::vector<ShapTree> trees;
    std::vector<std::size_t> places;  // of each of the trees' outputs, in a row of ShapValues::values
  };

  void explain_block(const Table& table, std::size_t begin, std::size_t end, Matrix& values, Context& context) const;

  Schema schema_;
  std::vector<double> base_;
  bool mirrored_;                    // two class probabilities: the first's values are minus the second's
  std::vector<std::size_t> inputs_;  // the columns that some split reads
  std::map<std::size_t, ShapRule> rules_;
  std::vector<Batch> batches_;
};

// The mean size of each name's values, summed over the scores.
Importance shap_importance(const ShapValues& shap);

}  // namespace winze
