#pragma once

#include <functional>

#include "winze/data/table.h"
#include "winze/io/input.h"
#include "winze/io/read_options.h"

namespace winze::io {

struct Extension {
  Schema needed;                                      // read by these types, and conformed to them
  Schema known = {};                                  // others seen in training, which need not be there
  std::optional<std::vector<std::string>> kept = {};  // the input columns to copy; all when absent
  std::function<void()> before_commit = {};           // runs after the last row; if it throws, no file appears
};

struct Extended {
  std::size_t rows = 0;
  std::string how_read;
};

// Streams `input` to the file `output` in bounded memory: the kept columns as they were, then those that `compute`
// makes of each block's needed columns. `compute` gives the same names and types each time, and may get no rows.
Extended extend_table(Input& input, const ReadOptions& options, const Extension& extension,
                      FunctionRef<Table(const Table&)> compute, const std::string& output, Context& context);

}  // namespace winze::io
