#pragma once

#include "winze/report/html.h"

// The parts that every report is built from.
namespace winze {

// One self-contained document, with no script and no link. It opens with `finding`, a sentence.
std::string page(std::string_view subject, const Html& finding, const Html& body);

// A document made by `page`, as a piece that another page, such as a notebook, can hold without being restyled.
std::string embedded_page(std::string_view document);

// Nothing when `content` is empty.
Html section(const Html& title, const Html& content);

Html paragraph(const Html& text);
Html footnote(const Html& text);
Html warning(const Html& text);

// A column's name, a formula or a label.
Html name_of(std::string_view name);

// "a", "a and b", "a, b and c".
Html names_of(std::span<const std::string> names);

struct Figure {
  std::string value;
  std::string label;
};

Html figures(std::span<const Figure> items);

// A header that starts with '>' heads a column of numbers.
Html html_table(std::span<const std::string> headers, const std::vector<std::vector<Html>>& rows);

}  // namespace winze
