#pragma once

#include <cstddef>
#include <memory>

namespace winze::python {

struct ReturnRoom {
  std::size_t bytes;
  void operator()(double* values) const;
};
using ColumnRoom = std::unique_ptr<double, ReturnRoom>;

// Memory for a column, not cleared. It may be let go on any thread.
ColumnRoom room_for(std::size_t rows);

}  // namespace winze::python
