#include "winze/base/error.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace winze {
namespace {

// Ignores the case of ASCII letters. Two neighbours swapped are one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1);
      row[j] = std::min({replaced, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t compared_bytes = 128;
  typed = typed.substr(0, compared_bytes);
  const std::string* nearest = nullptr;
  std::size_t least = (typed.size() + 1) / 3 + 1;
  for (const std::string& name : known) {
    const std::size_t distance = edit_distance(typed, std::string_view(name).substr(0, compared_bytes));
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  return nearest != nullptr ? fmt::format("; did you mean \"{}\"?", *nearest) : "";
}

}  // namespace winze
