#pragma once

#include "winze/learn/tree.h"
#include "winze/model/decision_list.h"

// In these, `labels` stand for the model's columns, and nodes below `max_depth` are summed up as one.
namespace winze {

// A split, turned so that missing values fail its test.
struct Fork {
  std::string test;
  std::int32_t passed;
  std::int32_t failed;
};

Fork fork_at(const TreeEnsemble& model, const Tree& tree, const Node& node, std::span<const std::string> labels);

// A lone tree's prediction; in an ensemble, the most that the node adds to a score.
std::string node_text(const TreeEnsemble& model, const Tree& tree, std::size_t node);

// Nested if and else.
std::string tree_text(const TreeEnsemble& model, std::size_t tree, std::span<const std::string> labels,
                      std::optional<int> max_depth);

std::string tree_graphviz(const TreeEnsemble& model, std::size_t tree, std::span<const std::string> labels,
                          std::optional<int> max_depth);

std::string list_graphviz(const DecisionList& model, std::span<const std::string> labels);

std::string pruning_path_text(const PruningPath& path);
std::string pruning_path_json(const PruningPath& path);

}  // namespace winze
