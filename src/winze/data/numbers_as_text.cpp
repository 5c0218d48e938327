#include "winze/data/numbers_as_text.h"

#include "winze/base/text.h"

namespace winze {

std::vector<std::string> numbers_as_text(const Table& table) {
  constexpr std::size_t fewest_levels = 30;
  constexpr std::size_t most_words = 3;
  std::vector<std::string> sentences;
  for (const Column& column : table.columns()) {
    const std::vector<std::string>& levels = column.spec().levels;
    if (levels.size() < fewest_levels) continue;
    std::vector<std::string> words;
    for (std::size_t k = 0; k < levels.size() && words.size() <= most_words; ++k) {
      if (!parse_number(levels[k])) words.push_back(levels[k]);
    }
    if (words.empty() || words.size() > most_words) continue;
    sentences.push_back(
        fmt::format(R"(Column "{}" is text, so it counts as a category, but it holds numbers apart from "{}".)",
                    column.name(), join(words, R"(", ")")));
  }
  return sentences;
}

}  // namespace winze
