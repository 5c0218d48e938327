#pragma once

#include "winze/base/options.h"
#include "winze/model/model.h"

// Models as people read them. The features of a pipeline appear as their formulas.
namespace winze {

// Such as "Random forest of 100 trees".
std::string model_title(const Model& model);

struct ShowOptions {
  std::optional<int> tree;
  std::optional<int> max_depth;

  static void describe(auto& option) {
    option("tree", &ShowOptions::tree, at_least(0), "Print this tree or member of an ensemble, counted from 0.");
    option("max_depth", &ShowOptions::max_depth, at_least(0), "Print a tree down to this depth only.");
  }
};

// The rules, the tree, the weights or the prototypes. An ensemble gives its size and features, or the tree asked for.
std::string model_text(const Model& model, const ShowOptions& options = {});

// A tree or a decision list in Graphviz's DOT language. Of an ensemble, the tree asked for, or the first.
std::string model_graphviz(const Model& model, const ShowOptions& options = {});

}  // namespace winze
