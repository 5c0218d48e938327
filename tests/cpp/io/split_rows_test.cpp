#include "winze/io/split_rows.h"

#include <gtest/gtest.h>

#include <map>

#include "winze/base/random.h"
#include "winze/io/distinct_texts.h"
#include "winze/io/records.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

std::string random_text(Random& random, std::string_view letters, std::size_t longest) {
  std::string text(random.below(longest + 1), ' ');
  for (char& letter : text) letter = letters[random.below(letters.size())];
  return text;
}

TEST(SplitRows, WhatItAcceptsIsReadAsOneRecordAtATimeWouldBe) {
  Random random{1, "rows"};
  int with_quotes = 0;
  for (int draw = 0; draw < 100'000; ++draw) {
    const std::string text = random_text(random, "a ,,\"\"\n\r", 12) + '\n';
    const std::size_t width = 1 + draw % 3;
    const auto split = split_rows(text, ',', width, 1);
    if (!split) continue;
    with_quotes += split->has_inner_quotes ? 1 : 0;
    std::size_t row = 0;
    std::string room;
    for (std::string_view rest = text; !rest.empty();) {
      const std::size_t line = 1 + count_line_ends({text.data(), rest.data()});
      const bool is_blank = rest[0] == '\n' || rest[0] == '\r';
      const Record record = take_record(rest, ',');
      if (is_blank) continue;
      ASSERT_TRUE(row < split->rows() && record.width == width) << text;
      ASSERT_EQ(split->lines[row], line) << text;
      for (std::size_t j = 0; j < width; ++j) ASSERT_EQ(split->cell(row, j, room), record.cells[j]) << text;
      ++row;
    }
    ASSERT_EQ(row, split->rows()) << text;
  }
  EXPECT_GT(with_quotes, 20);
}

TEST(PlainNumber, HasTheBitsThatTheStandardLibraryGives) {
  Random random{1, "numbers"};
  for (int draw = 0; draw < 100'000; ++draw) {
    std::string cell = (draw % 2 == 0 ? "-" : "") + random_text(random, "00123456789", draw % 21);
    if (draw % 3 > 0) cell += '.' + random_text(random, "00123456789", 20);
    double quick = 0;
    double standard = 0;
    ASSERT_EQ(PlainNumber(cell).read(quick), parse_whole(cell, standard)) << cell;
    ASSERT_EQ(std::bit_cast<std::uint64_t>(quick), std::bit_cast<std::uint64_t>(standard)) << cell;
  }
}

TEST(DistinctTexts, NumbersAsAMapWould) {
  Random random{1, "texts"};
  std::vector<std::string> texts(20'000);
  for (std::string& text : texts) text = random_text(random, std::string_view("aaaaaaa\0", 8), 24);
  DistinctTexts distinct;
  std::map<std::string, std::size_t> numbers;
  for (const std::string& text : texts)
    ASSERT_EQ(distinct.number_of(text), numbers.emplace(text, numbers.size()).first->second);
}

}  // namespace
}  // namespace winze::io
