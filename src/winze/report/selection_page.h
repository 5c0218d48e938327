#pragma once

#include "winze/select/select.h"

namespace winze {

std::string ranking_page(const Ranking& ranking, std::string_view target);
std::string selection_page(const Selection& selection, std::string_view target);
std::string lasso_page(const LassoPath& path, std::string_view target);

}  // namespace winze
