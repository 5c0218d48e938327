#pragma once

#include "winze/format/saved_file.h"
#include "winze/model/tree.h"

namespace winze {

void write_tree(JsonWriter& out, const Tree& tree);

// Checks sizes only; TreeEnsemble checks the rest.
Tree read_tree(const JsonValue& json);

}  // namespace winze
