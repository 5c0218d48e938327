#include "winze/io/layout.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "winze/base/error.h"
#include "winze/base/limits.h"
#include "winze/base/text.h"
#include "winze/io/records.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

using Names = std::unordered_set<std::string>;

struct TopRow : Record {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t filled = 0;  // cells that hold something
  std::size_t reach = 0;   // up to the last of those
};

// The top of the file, split by one separator.
struct Split {
  char separator = ',';
  std::vector<TopRow> rows;  // without the empty ones
  std::size_t usual_width = 0;
  double evenness = 0;  // the share of rows that have it
  std::size_t most_filled = 0;
  std::size_t header = 0;
  std::size_t matches = 0;

  auto merit() const { return std::tuple(matches, !rows.empty() && rows[header].filled > 1, evenness, most_filled); }
};

std::vector<TopRow> top_rows(std::string_view top, std::size_t start, char separator) {
  constexpr std::size_t least_rows = 8;
  constexpr std::size_t most_rows = 200;
  constexpr std::size_t enough_bytes = 1 << 16;
  std::vector<TopRow> rows;
  std::string_view rest = top.substr(start);
  while (!rest.empty() && rows.size() < most_rows &&
         (rows.size() < least_rows || rows.back().end < start + enough_bytes)) {
    const std::size_t begin = top.size() - rest.size();
    TopRow row{take_record(rest, separator), begin, top.size() - rest.size()};
    for (std::size_t j = 0; j < row.cells.size(); ++j) {
      if (is_filler(row.cells[j])) continue;
      ++row.filled;
      row.reach = j + 1;
    }
    if (row.filled > 0) rows.push_back(std::move(row));
  }
  return rows;
}

void measure_widths(Split& split) {
  std::map<std::size_t, std::size_t> rows_of_width;
  for (const TopRow& row : split.rows) ++rows_of_width[row.width];
  std::size_t most = 0;
  for (const auto& [width, rows] : rows_of_width) {
    if (rows < most) continue;
    most = rows;
    split.usual_width = width;
  }
  split.evenness = static_cast<double>(most) / static_cast<double>(split.rows.size());
  for (const TopRow& row : split.rows) {
    if (row.width >= split.usual_width) split.most_filled = std::max(split.most_filled, row.filled);
  }
}

std::size_t count_matches(const TopRow& row, const Names& expected) {
  return std::count_if(row.cells.begin(), row.cells.end(),
                       [&](const std::string& cell) { return expected.contains(folded(unpadded(cell))); });
}

// A row of data may hold the target's name as a value. It gives itself away by numbers, or by values that recur.
bool looks_like_data(const Split& split, std::size_t index, std::size_t first_full) {
  const std::vector<std::string>& cells = split.rows[index].cells;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (is_filler(cells[j])) continue;
    if (number_form(unpadded(cells[j])) != NumberForm::none) return true;
    for (std::size_t other = first_full + 1; other < split.rows.size(); ++other) {
      const std::vector<std::string>& others = split.rows[other].cells;
      if (other != index && j < others.size() && others[j] == cells[j]) return true;
    }
  }
  return false;
}

void choose_header(Split& split, const Names& expected) {
  const auto is_full = [&](const TopRow& row) { return 2 * row.filled > split.most_filled; };
  const std::size_t first_full = std::find_if(split.rows.begin(), split.rows.end(), is_full) - split.rows.begin();
  split.header = first_full;
  std::pair best{std::size_t{0}, true};
  for (std::size_t index = 0; index < split.rows.size(); ++index) {
    if (index > first_full && looks_like_data(split, index, first_full)) continue;
    const TopRow& row = split.rows[index];
    if (index < first_full && row.filled == 1 && !looks_like_data(split, first_full, first_full)) continue;  // a title
    const std::pair merit{count_matches(row, expected), row.filled + 1 >= split.most_filled};
    if (merit <= best) continue;
    best = merit;
    split.header = index;
  }
  split.matches = best.first;
}

std::size_t start_of_line(std::string_view top, int line) {
  std::size_t at = 0;
  for (int passed = 1; passed < line && at < top.size(); ++passed) {
    at = std::min(top.find_first_of("\r\n", at), top.size());
    at += top.substr(at).starts_with("\r\n") ? 2 : 1;
  }
  require(at < top.size(), "--header-row is {}, which is past the top of the file", line);
  return at;
}

std::string separators_to_try(std::string_view top, const std::string& given) {
  if (given == "tab" || given == "\\t") return "\t";
  if (given == "space") return " ";
  if (!given.empty()) {
    require(given.size() == 1 && given.find_first_of("\"\r\n") == std::string::npos,
            "--separator must be one character, or \"tab\"; got {}", quoted(given));
    return given;
  }
  const bool tells_excel = top.starts_with("sep=") && top.find_first_of("\r\n") == 5 && top[4] != '"';
  return tells_excel ? std::string(1, top[4]) : ",;\t|";
}

MarksSeen marks_at_top(const Split& split, std::size_t columns) {
  MarksSeen seen;
  for (std::size_t j = 0; j < columns; ++j) {
    MarksSeen with_column = seen;
    bool is_numeric = true;
    for (std::size_t index = split.header + 1; is_numeric && index < split.rows.size(); ++index) {
      const std::string_view cell = j < split.rows[index].cells.size() ? unpadded(split.rows[index].cells[j]) : "";
      const NumberForm form = number_form(cell);
      is_numeric = form != NumberForm::none || is_missing_word(cell);
      with_column.points = with_column.points || form == NumberForm::point;
      with_column.commas = with_column.commas || form == NumberForm::comma;
    }
    if (is_numeric) seen = with_column;
  }
  return seen;
}

Layout layout_of(const Split& split, std::string_view top) {
  const TopRow& header = split.rows[split.header];
  require(header.width <= limits::columns, "the table has {}; the limit is {}", counted(header.width, "column"),
          with_commas(limits::columns));
  std::size_t reach = header.reach;
  for (std::size_t index = split.header; index < split.rows.size(); ++index) {
    reach = std::max(reach, std::min(split.rows[index].reach, header.width));
  }
  Layout layout{split.separator, 1 + count_line_ends(top.substr(0, header.begin)), header.end};
  layout.titles.assign(header.cells.begin(), header.cells.begin() + static_cast<std::ptrdiff_t>(reach));
  for (const std::string& title : layout.titles) {
    require(title.size() <= limits::field_bytes, "a column's name on line {} is longer than the limit of {} bytes",
            layout.header_line, with_commas(limits::field_bytes));
  }
  layout.usual_width = std::clamp(split.usual_width, reach, limits::columns);
  layout.greatest_width = std::max(layout.usual_width, header.width);
  layout.marks = marks_at_top(split, reach);
  return layout;
}

}  // namespace

Layout find_layout(std::string_view top, const ReadOptions& options, std::span<const std::string> expected) {
  Names names;
  for (const std::string& name : expected) names.insert(folded(unpadded(name)));
  const std::size_t start = options.header_row ? start_of_line(top, *options.header_row) : 0;
  const std::string separators = separators_to_try(top, options.separator);
  std::optional<Split> best;
  for (const char separator : separators) {
    Split split{separator, top_rows(top, start, separator)};
    if (!options.header_row && !split.rows.empty() && split.rows[0].cells[0].starts_with("sep=")) {
      split.rows.erase(split.rows.begin());
    }
    if (split.rows.empty()) continue;
    measure_widths(split);
    if (options.header_row) {
      split.matches = count_matches(split.rows[0], names);
    } else {
      choose_header(split, names);
    }
    if (!best || split.merit() > best->merit()) best = std::move(split);
  }
  if (!best) fail("the file is empty");
  return layout_of(*best, top);
}

void refuse_ragged(std::uint64_t line, std::size_t width, const Layout& layout) {
  fail("line {} has {}, but the header on line {} has {} (read as {}; --separator and --header-row override that)",
       line, counted(width, "cell"), layout.header_line, layout.titles.size(), describe_separator(layout.separator));
}

std::string evened_rows(std::string_view rows, const Layout& layout, std::uint64_t first_line) {
  std::string even;
  for (std::string_view rest = rows; !rest.empty();) {
    const std::size_t begin = rows.size() - rest.size();
    Record record = take_record(rest, layout.separator);
    const auto last = std::find_if_not(record.cells.rbegin(), record.cells.rend(), is_filler);
    const std::size_t reach = record.cells.rend() - last;
    const bool fits =
        reach <= layout.titles.size() && record.width >= layout.titles.size() && record.width <= layout.greatest_width;
    if (reach > 0 && !fits) refuse_ragged(first_line + count_line_ends(rows.substr(0, begin)), record.width, layout);
    record.cells.resize(reach > 0 ? layout.usual_width : 0);
    for (std::size_t j = 0; j < record.cells.size(); ++j) {
      if (j > 0) even += layout.separator;
      append_cell(even, record.cells[j], layout.separator);
    }
    even += '\n';
  }
  return even;
}

std::optional<std::size_t> find_totals(std::string_view rows, char separator) {
  const std::size_t last = rows.find_last_not_of(std::string(" \t\r\n\"") + separator);
  const std::size_t begin = rows.find_last_of("\r\n", last) + 1;
  std::string_view rest = rows.substr(begin);
  const Record record = take_record(rest, separator);
  const auto label = std::find_if_not(record.cells.begin(), record.cells.end(), is_filler);
  if (label == record.cells.end()) return std::nullopt;
  static const Names labels{"total", "totals", "total:", "grand total", "итого", "всего", "summe", "gesamt"};
  // A label that other rows have too is a category.
  const std::string_view above = rows.substr(0, begin);
  if (!labels.contains(folded(unpadded(*label))) || above.find(*label) != std::string_view::npos) return std::nullopt;
  return count_line_ends(above) >= 2 ? std::optional(begin) : std::nullopt;
}

std::string describe_separator(char separator) {
  switch (separator) {
    case ',':
      return "comma-separated";
    case ';':
      return "semicolon-separated";
    case '\t':
      return "tab-separated";
    default:
      return fmt::format("separated by \"{}\"", separator);
  }
}

}  // namespace winze::io
