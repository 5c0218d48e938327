#include "winze/io/spelling.h"

#include <gtest/gtest.h>

#include <cmath>

#include "winze/base/random.h"
#include "winze/data/calendar.h"
#include "winze/io/dates.h"
#include "winze/io/table_writer.h"

namespace winze::io {
namespace {

TEST(Numbers, AreReadAsPeopleWriteThem) {
  const std::vector<std::tuple<std::string, char, double>> cases{
      {"1,234.5", '.', 1234.5}, {"1.234,5", ',', 1234.5},    {"1\u00a0234,5", ',', 1234.5},
      {"1'234.5", '.', 1234.5}, {"12,34,567", '.', 1234567}, {"-,5", ',', -0.5},
      {"1,5E+3", ',', 1500},    {"\u22123.5", '.', -3.5},    {"-$1,200", '.', -1200},
      {"12,50 €", ',', 12.5},   {"(3.50)", '.', -3.5},       {"12.3%", '.', 0.123},
      {"1.234", ',', 1234},     {"1.234", '.', 1.234},       {"+7", ',', 7}};
  for (const auto& [text, decimal, value] : cases) EXPECT_EQ(read_number(text, decimal), value) << text;
}

TEST(Numbers, AreNotMadeOfOtherText) {
  for (const char* text :
       {"1,23,4", "1.2.3", "12 34", "1-2", "--1", "e5", "$", "1e", "0x10", "10.0.0.1", "12%%", "(1"}) {
    EXPECT_EQ(number_form(text), NumberForm::none) << text;
  }
  EXPECT_EQ(number_form("0,123"), NumberForm::comma);
  EXPECT_EQ(number_form("1,234"), NumberForm::comma_or_thousands);
  EXPECT_EQ(number_form("1,234,567"), NumberForm::point);
  EXPECT_EQ(number_form("1234.567"), NumberForm::point);
}

// The text of the date under day-first, month-first and year-first, each "-" where there is none.
std::string readings(std::string_view text) {
  const auto date = read_date(text);
  if (!date) return "none";
  std::string all;
  for (const double seconds : date->seconds) all += (std::isnan(seconds) ? "-" : iso_date(seconds)) + ";";
  return all;
}

TEST(Dates, HaveOneReadingWhereTheSpellingSaysSo) {
  for (const char* text :
       {"2024-01-05", "2024/1/5", "2024.01.05", "5 Jan 2024", "05-JAN-24", "January 5th, 2024", "Fri, 5 Jan. 2024",
        "2024-01-05T00:00:00Z", "2024-01-04 19:00:00.000-05:00", "2024-01-05 12:00 AM", "2024-01-05 05:30 +0530"}) {
    EXPECT_EQ(readings(text), "2024-01-05;2024-01-05;2024-01-05;") << text;
  }
}

TEST(Dates, KeepEveryPossibleOrder) {
  EXPECT_EQ(readings("1/2/11"), "2011-02-01;2011-01-02;-;");
  EXPECT_EQ(readings("1/13/99 1:05 pm"), "-;1999-01-13 13:05:00;-;");
  EXPECT_EQ(readings("31.01.2024"), "2024-01-31;-;-;");
  EXPECT_EQ(readings("24-01-05"), "2005-01-24;-;2024-01-05;");
  for (const char* text : {"2023-02-29", "1.2.10", "18.00.00", "12:30:45", "1/2-2024", "2024-01-05 25:00",
                           "555-12-1234", "May 2024", "2024-01-05x"}) {
    EXPECT_EQ(readings(text), "none") << text;
  }
}

TEST(Dates, ReadBackWhatIsWritten) {
  Random random{1, "dates"};
  for (int i = 0; i < 500; ++i) {
    const double seconds = std::floor((random.uniform() - 0.5) * 8e9) + (i % 2) * 0.25;
    EXPECT_EQ(read_date(iso_date(seconds)).value_or(DateReadings{}).seconds[0], seconds);
  }
}

TEST(Names, FoldInAnyAlphabet) { EXPECT_EQ(folded("ВОЗРАСТ Élan"), "возраст élan"); }

TEST(SpreadsheetText, NeverStartsAFormula) {
  for (const std::string text : {"=1+1", "+cmd", "-a / b", "@SUM(A1)", "\t=A1", "-inf"}) {
    EXPECT_EQ(spreadsheet_text(text), "'" + text);
  }
  for (const std::string text : {"-1", "+2.5", "-", "a - b", "<=50K", ""}) EXPECT_EQ(spreadsheet_text(text), text);
}

}  // namespace
}  // namespace winze::io
