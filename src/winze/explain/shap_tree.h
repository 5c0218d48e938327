#pragma once

#include "winze/data/table.h"
#include "winze/kernels/shap.h"
#include "winze/model/tree.h"

namespace winze {

struct ShapLayout {
  ShapTree tree;           // `input` and `output` hold the split's column, and there is no rule yet
  std::size_t points = 0;  // that integrate it exactly
};

// One of a tree's values, laid out for the kernels. A subtree whose leaves all agree on that value becomes a leaf, so a
// tree of many classes costs far less than a whole tree for each.
ShapLayout lay_out_for_shap(const Tree& tree, std::size_t value, const Schema& schema);

ShapRule gauss_legendre_rule(std::size_t size);

}  // namespace winze
