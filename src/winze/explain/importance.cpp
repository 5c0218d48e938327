#include "winze/explain/importance.h"

namespace winze {

std::vector<Part> parts_of(const Table& table, std::span<const ColumnGroup> groups) {
  std::vector<Part> parts;
  std::vector<const ColumnGroup*> group_of(table.width());
  for (const ColumnGroup& group : groups) {
    require(!group.columns.empty(), "the group \"{}\" has no columns", group.name);
    Part part{group.name, {}};
    for (const std::string& name : group.columns) {
      const std::size_t column = table.index_of(name);
      if (group_of[column] != nullptr) {
        fail(R"(column "{}" is listed twice: in group "{}" and in group "{}")", name, group_of[column]->name,
             group.name);
      }
      group_of[column] = &group;
      part.columns.push_back(column);
    }
    parts.push_back(std::move(part));
  }
  for (std::size_t j = 0; j < table.width(); ++j) {
    if (group_of[j] == nullptr) parts.push_back({table[j].name(), {j}});
  }
  return parts;
}

}  // namespace winze
