#include "winze/base/error.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace winze {
namespace {

// Ignores the case of ASCII letters.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t compared_bytes = 128;
  typed = typed.substr(0, compared_bytes);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(3, typed.size() / 2 + 1);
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
