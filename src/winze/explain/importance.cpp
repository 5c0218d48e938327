#include "winze/explain/importance.h"

#include <algorithm>
#include <numeric>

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

std::vector<std::size_t> highest_first(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return values[a] > values[b]; });
  return order;
}

std::vector<std::size_t> largest_first(std::span<const double> values) {
  std::vector<double> sizes;
  for (const double value : values) sizes.push_back(std::abs(value));
  return highest_first(sizes);
}

}  // namespace winze
