#pragma once

#include "winze/learn/tree.h"
#include "winze/model/decision_list.h"

// In these, `labels` stand for the model's columns, and nodes below `max_depth` are summed up as one.
namespace winze {

// Nested if and else.
std::string tree_text(const TreeEnsemble& model, std::size_t tree, std::span<const std::string> labels,
                      std::optional<int> max_depth);

std::string tree_graphviz(const TreeEnsemble& model, std::size_t tree, std::span<const std::string> labels,
                          std::optional<int> max_depth);

std::string list_graphviz(const DecisionList& model, std::span<const std::string> labels);

std::string pruning_path_text(const PruningPath& path);
std::string pruning_path_json(const PruningPath& path);

}  // namespace winze
