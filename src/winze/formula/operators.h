#pragma once

#include <span>
#include <string_view>

#include "winze/kernels/op.h"

namespace winze {

// An operator as exported code, in which $0 and $1 stand for the operands. Each is one term that needs no brackets, and
// is NaN or NULL where the library's result is missing. A date part's SQL is given only the engine's own form of a
// valid time, and may be of any numeric type.
struct OperatorCode {
  std::string_view c;
  std::string_view duckdb;
  std::string_view sqlite = duckdb;
  std::string_view postgresql = duckdb;
};

// How one operator is written.
struct OperatorInfo {
  Op op;
  std::string_view saved;  // its name in saved files
  std::string_view name;   // a function's name, or an infix symbol
  std::size_t operands;
  int precedence;  // of a symbol; 0 for a function
  OperatorCode code = {};
};

const OperatorInfo& operator_info(Op op);
std::span<const OperatorInfo> all_operators();

}  // namespace winze
