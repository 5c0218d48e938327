#pragma once

#include "winze/formula/formula.h"

namespace winze {

// Such as `(paid / due) / count(city)`. A name that is not a plain word stands in backticks.
std::string to_text(const Formula& formula, const Schema& schema);

// Reads what `to_text` writes. Lookups come back empty, to be fitted.
Formula parse_formula(std::string_view text, const Schema& schema);

}  // namespace winze
