#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace winze::io {

// Finds columns by their names as people type them.
class NameIndex {
 public:
  void add(std::string name);
  const std::vector<std::string>& names() const { return names_; }

  // By the exact name, else by the only one that differs from it in letter case alone. Two exact ones are an error.
  std::optional<std::size_t> find(const std::string& name) const;
  // For a list that was split at commas: items that are no names are joined with the next, as in "x, y".
  std::vector<std::string> rejoined(const std::vector<std::string>& items) const;

 private:
  std::vector<std::string> names_;
  std::unordered_multimap<std::string, std::size_t> by_folded_name_;
};

}  // namespace winze::io
