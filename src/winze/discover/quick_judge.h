#pragma once

#include "winze/discover/search.h"

// The classic procedure: judge each candidate alone with a quick classifier, and keep those that pass a threshold.
namespace winze {

// Refuses a metric or threshold that does not suit the task.
void check_quick_judge(const DiscoveryOptions& options, const TargetSpec& target);

// The candidates whose cross-validated score passes the options' threshold, best first. Their gains are relative.
std::vector<Feature> select_by_threshold(Search& search, const Candidates& candidates);

}  // namespace winze
