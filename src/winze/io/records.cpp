#include "winze/io/records.h"

#include <algorithm>

#include "winze/base/limits.h"

namespace winze::io {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Moves a quoted part, if the cell starts with one, from `text` to `cell`.
void take_quoted(std::string_view& text, char separator, std::string& cell) {
  const std::size_t opening = separator == ' ' ? 0 : text.find_first_not_of(' ');
  if (opening >= text.size() || text[opening] != '"') return;
  text.remove_prefix(opening + 1);
  while (!text.empty()) {
    const std::size_t quote = std::min(text.find('"'), text.size());
    cell += text.substr(0, quote);
    text.remove_prefix(std::min(quote + 1, text.size()));
    if (!text.starts_with('"')) return;
    cell += '"';
    text.remove_prefix(1);
  }
}

}  // namespace

Record take_record(std::string_view& text, char separator) {
  const auto ends_cell = [&](char letter) { return letter == separator || letter == '\n' || letter == '\r'; };
  Record record;
  while (true) {
    std::string cell;
    take_quoted(text, separator, cell);
    const std::size_t length = std::find_if(text.begin(), text.end(), ends_cell) - text.begin();
    cell += text.substr(0, length);
    text.remove_prefix(length);
    if (record.width++ <= limits::columns) record.cells.push_back(std::move(cell));
    if (!text.starts_with(separator)) break;
    text.remove_prefix(1);
  }
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return record;
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = text.find('\n'); at != nowhere; at = text.find('\n', at + 1)) ++count;
  for (std::size_t at = text.find('\r'); at != nowhere; at = text.find('\r', at + 1)) {
    if (!text.substr(at + 1).starts_with('\n')) ++count;
  }
  return count;
}

bool is_filler(std::string_view cell) { return cell.find_first_not_of(" \t\r\n,;") == nowhere; }

void append_cell(std::string& out, std::string_view cell, char separator) {
  const auto is_special = [&](char letter) {
    return letter == separator || letter == '"' || letter == '\n' || letter == '\r';
  };
  if (std::none_of(cell.begin(), cell.end(), is_special)) {
    out += cell;
    return;
  }
  out += '"';
  for (std::size_t quote = cell.find('"'); quote != nowhere; quote = cell.find('"')) {
    out.append(cell.substr(0, quote + 1)) += '"';
    cell.remove_prefix(quote + 1);
  }
  out.append(cell) += '"';
}

}  // namespace winze::io
