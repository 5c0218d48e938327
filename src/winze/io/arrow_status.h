#pragma once

#include <arrow/result.h>

#include "winze/base/error.h"

namespace winze::io {

// Arrow's failures as ours. They are the file's fault, unless memory ran out.
inline void check(const arrow::Status& status, std::string_view fault = "the file is damaged") {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) fail("{}: {}", fault, status.message().substr(0, status.message().find('\n')));
}

template <class Value>
Value unwrap(arrow::Result<Value> result, std::string_view fault = "the file is damaged") {
  check(result.status(), fault);
  return result.MoveValueUnsafe();
}

}  // namespace winze::io
