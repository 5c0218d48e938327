#include "winze/report/plain_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "winze/base/text.h"

namespace winze {
namespace {

std::size_t letters_in(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string rounded_text(double value) {
  return std::abs(value) >= 1e5 ? number_text(std::round(value * 10) / 10) : fmt::format("{:.6g}", value);
}

std::string short_number(double value) {
  if (std::isnan(value)) return "-";
  const double size = std::abs(value);
  if (size < 999.5 || size >= 1e12) return fmt::format("{:.3g}", value + 0.0);
  return (value < 0 ? "-" : "") + with_commas(static_cast<std::uint64_t>(std::llround(size)));
}

std::string signed_number(double value) { return (value > 0 ? "+" : "") + short_number(value); }

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    shown += code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return shown;
}

std::string aligned_text(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) widths.at(j) = std::max(widths.at(j), letters_in(row[j]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(widths[j] - letters_in(row[j]), ' ');
      line += "  " + (alignment[j] == '>' ? padding + row[j] : row[j] + padding);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace winze
