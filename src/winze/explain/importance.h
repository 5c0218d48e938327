#pragma once

#include <string>
#include <vector>

#include "winze/base/matrix.h"
#include "winze/data/table.h"

namespace winze {

// Columns that are explained as one.
struct ColumnGroup {
  std::string name;
  std::vector<std::string> columns;
};

// One thing that an explanation speaks of: a column, or a group of them.
struct Part {
  std::string name;
  std::vector<std::size_t> columns;
};

// A part for each group, then one for each column that is in no group. A column may be in one group only.
std::vector<Part> parts_of(const Table& table, std::span<const ColumnGroup> groups);

// How much a model relies on each part of its input, in the parts' order. Larger is more important.
struct Importance {
  std::string measure;  // what the values are, such as "rise in log loss"
  std::vector<std::string> names;
  std::vector<double> values;
  std::vector<double> low = {};  // the 95% interval, where the method gives one
  std::vector<double> high = {};
  Matrix repeats = {};  // of permutation importance: a row for each part, a column for each shuffle
};

}  // namespace winze
