#pragma once

#include "winze/select/select.h"

namespace winze {

std::string ranking_page(const Ranking& ranking, const std::string& target);
std::string selection_page(const Selection& selection, const std::string& target);
std::string lasso_page(const LassoPath& path, const std::string& target);

}  // namespace winze
