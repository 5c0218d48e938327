#pragma once

#include "winze/select/select.h"

namespace winze {

// The best `most` columns.
std::string ranking_text(const Ranking& ranking, std::size_t most);
std::string selection_text(const Selection& selection);

// Every column, the best first.
std::string ranking_json(const Ranking& ranking);
std::string selection_json(const Selection& selection);

}  // namespace winze
