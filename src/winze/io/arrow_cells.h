#pragma once

#include "winze/io/batch.h"

namespace winze::io {

// Fills the declared type and the values or texts of `cells` from its original.
void read_original(Cells& cells, const std::string& name);

// The original's values as text, with every digit.
Texts original_texts(const Cells& cells, std::size_t first_row, std::size_t rows, const std::string& name);

}  // namespace winze::io
