#include "winze/io/spelling.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <cwchar>
#include <cwctype>

#include "winze/base/text.h"

namespace winze::io {
namespace {

using namespace std::string_view_literals;

constexpr auto no_break_space = "\u00a0"sv;
constexpr auto digits = "0123456789"sv;

char ascii_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool is_word(std::string_view cell, std::string_view lower_case) {
  return cell.size() == lower_case.size() &&
         std::equal(cell.begin(), cell.end(), lower_case.begin(), [](char a, char b) { return ascii_lower(a) == b; });
}

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool skip_last(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view run = text.substr(0, std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
  text.remove_prefix(run.size());
  return run;
}

bool skip_minus(std::string_view& text) { return skip(text, "-") || skip(text, "\u2212"); }

std::string_view without_currency(std::string_view text) {
  for (const std::string_view sign : {"$"sv, "€"sv, "£"sv, "¥"sv, "₹"sv, "₽"sv}) {
    if (skip(text, sign) || skip_last(text, sign)) return unpadded(text);
  }
  return text;
}

// Moves the whole part to `plain`. Groups are of three digits, or of two before the last as in India.
bool take_whole_part(std::string_view& text, char decimal, std::string& plain) {
  const std::string_view first = take_digits(text);
  plain += first;
  for (const std::string_view mark :
       {decimal == '.' ? ","sv : "."sv, " "sv, no_break_space, "\u202f"sv, "'"sv, "’"sv}) {
    if (!text.starts_with(mark)) continue;
    if (first.empty() || first.size() > 3 || first[0] == '0') return false;
    while (skip(text, mark)) {
      const std::string_view group = take_digits(text);
      const bool indian = group.size() == 2 && first.size() <= 2 && mark == "," && text.starts_with(mark);
      if (group.size() != 3 && !indian) return false;
      plain += group;
    }
    break;
  }
  return true;
}

std::optional<double> read_dressed_number(std::string_view text, char decimal) {
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = text.substr(1, text.size() - 2);
  bool negative = bracketed || skip_minus(text);
  if (!negative) skip(text, "+");
  const bool percent = skip_last(text, "%");
  text = percent ? unpadded(text) : without_currency(text);
  negative = negative || skip_minus(text);

  std::string plain = negative ? "-" : "";
  if (!take_whole_part(text, decimal, plain)) return std::nullopt;
  if (skip(text, {&decimal, 1})) plain.append(".").append(take_digits(text));
  if (!text.empty() && (percent || ascii_lower(text[0]) != 'e')) return std::nullopt;
  return parse_number(plain.append(percent ? "e-2" : text));
}

}  // namespace

std::string_view strip_padding(std::string_view cell) {
  const auto is_padding = [](char letter) {
    return letter == ' ' || letter == '\0' || (letter >= '\t' && letter <= '\r');
  };
  while (!cell.empty() && (is_padding(cell.front()) || cell.starts_with(no_break_space))) {
    cell.remove_prefix(is_padding(cell.front()) ? 1 : no_break_space.size());
  }
  while (!cell.empty() && (is_padding(cell.back()) || cell.ends_with(no_break_space))) {
    cell.remove_suffix(is_padding(cell.back()) ? 1 : no_break_space.size());
  }
  return cell;
}

std::string folded(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), ascii_lower);
  if (std::none_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; })) return lower;
  static const auto unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto before = uselocale(unicode);
  std::wstring wide(lower.size() + 1, 0);
  if (std::mbstowcs(wide.data(), lower.c_str(), wide.size()) != static_cast<std::size_t>(-1)) {
    for (wchar_t& letter : wide) letter = static_cast<wchar_t>(std::towlower(letter));
    lower.resize(4 * wide.size());
    lower.resize(std::wcstombs(lower.data(), wide.c_str(), lower.size()));
  }
  uselocale(before);
  return lower;
}

bool is_missing_word(std::string_view cell) {
  if (cell.empty()) return true;
  if (is_digit(cell.back())) return false;
  constexpr std::array words{"na"sv,      "n/a"sv,     "n.a."sv,  "nan"sv,   "-nan"sv,   "null"sv,
                             "none"sv,    "nat"sv,     "<na>"sv,  "\\n"sv,   "?"sv,      "-"sv,
                             "--"sv,      "–"sv,       "—"sv,     "."sv,     ".."sv,     "#n/a"sv,
                             "#div/0!"sv, "#value!"sv, "#num!"sv, "#ref!"sv, "#name?"sv, "#null!"sv};
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return is_word(cell, word); });
}

std::optional<bool> read_boolean(std::string_view cell) {
  if (is_word(cell, "true")) return true;
  if (is_word(cell, "false")) return false;
  return std::nullopt;
}

std::optional<std::int64_t> read_integer(std::string_view cell) {
  std::int64_t value = 0;
  return parse_whole(cell, value) ? std::optional(value) : std::nullopt;
}

std::optional<double> read_number(std::string_view cell, char decimal) {
  if (decimal == '.' || cell.find('.') == std::string_view::npos) {
    if (const auto number = parse_number(cell)) return number;
  }
  return cell.find_first_of(digits) == std::string_view::npos ? std::nullopt : read_dressed_number(cell, decimal);
}

NumberForm number_form(std::string_view cell) {
  if (const NumberForm form = plain_number_form(cell); form != NumberForm::none) return form;
  const bool with_point = read_number(cell, '.').has_value();
  const bool has_point = cell.find('.') != std::string_view::npos;
  if (!has_point && cell.find(',') == std::string_view::npos)
    return with_point ? NumberForm::unmarked : NumberForm::none;
  if (!read_number(cell, ',')) return with_point ? NumberForm::point : NumberForm::none;
  if (!with_point) return NumberForm::comma;
  return has_point ? NumberForm::point_or_thousands : NumberForm::comma_or_thousands;
}

std::string_view unit_of(std::string_view cell) {
  constexpr std::size_t longest_unit = 12;
  const std::size_t end = cell.find_last_of(digits) + 1;
  if (end == 0 || cell.size() - end > longest_unit || number_form(cell.substr(0, end)) == NumberForm::none) return {};
  return unpadded(cell.substr(end));
}

std::string quoted(std::string_view text) {
  const std::string_view shown = cut_to(text, 60);
  return std::string("\"").append(shown).append(shown.size() < text.size() ? "...\"" : "\"");
}

}  // namespace winze::io
