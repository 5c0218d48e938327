#pragma once

#include <string>
#include <string_view>
#include <vector>

// Numbers, names and tables, as every report writes them.
namespace winze {

// Six significant digits, and at least one after the point.
std::string rounded_text(double value);

// Three significant digits, or all that stand before the point. Missing is a dash.
std::string short_number(double value);
std::string signed_number(double value);

// 0.058 as "5.8%".
std::string percent(double share);

// A name or label from the user's data, with control characters spelled out so that it stays on its line.
std::string printable(std::string_view text);

// Rows of cells in aligned columns, two spaces apart. `alignment` has '<' or '>' for each column.
std::string aligned_text(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace winze
