#include "column_names.h"

#include "winze/io/name_index.h"

namespace winze::cli {

std::vector<std::string> column_names(const std::vector<std::string>& items, const Schema& schema) {
  io::NameIndex index;
  for (const ColumnSpec& column : schema) index.add(column.name);
  std::vector<std::string> names = index.rejoined(items);
  for (std::string& name : names) {
    if (const auto column = index.find(name)) name = schema[*column].name;
  }
  return names;
}

}  // namespace winze::cli
