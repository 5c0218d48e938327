#pragma once

#include "winze/formula/formula.h"

namespace winze {

// Such as `(paid / due) / mean(age by city)`. A name that is not a plain word stands in backticks.
std::string to_text(const Formula& formula, const Schema& schema);

// The same without the guards that keep a linear model's features finite: for people, not for `parse_formula`.
std::string to_label(const Formula& formula, const Schema& schema);

// Reads what `to_text` writes. Statistics come back empty, for `fit_statistics` to fill.
Formula parse_formula(std::string_view text, const Schema& schema);

// Letters, digits, `_` and `.`; every byte of a non-ASCII character counts as a letter.
bool is_word_byte(char byte);

}  // namespace winze
