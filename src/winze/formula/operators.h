#pragma once

#include <span>
#include <string_view>

#include "winze/kernels/op.h"

namespace winze {

// How one operator is written.
struct OperatorInfo {
  Op op;
  std::string_view saved;  // its name in saved files
  std::string_view name;   // a function's name, or an infix symbol
  std::size_t operands;
  int precedence;  // of a symbol; 0 for a function
};

const OperatorInfo& operator_info(Op op);
std::span<const OperatorInfo> all_operators();

}  // namespace winze
