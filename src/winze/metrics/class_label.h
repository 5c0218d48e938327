#pragma once

#include "winze/data/column.h"

namespace winze {

// A label as the classes of a target of this type are spelled: "1.0" is the number "1", and "True" the boolean "true".
std::string spelled_as_class(const std::string& label, ColumnType type);

}  // namespace winze
