#include <gmock/gmock.h>

#include <set>

#include "scratch_folder.h"
#include "winze/base/random.h"
#include "winze/base/text.h"
#include "winze/io/table_reader.h"
#include "winze/io/table_writer.h"

namespace winze::io {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Such as "a:number=1|2 b:category=x|y".
std::string spelled(const Table& table) {
  std::vector<std::string> columns;
  for (const Column& column : table.columns()) {
    std::vector<std::string> values;
    values.reserve(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) values.push_back(value_text(column.spec(), column[row]));
    columns.push_back(fmt::format("{}:{}={}", column.name(), type_name(column.type()), join(values, "|")));
  }
  return join(columns, " ");
}

struct Read {
  ReadOptions options = {};
  Schema schema = {};
  std::optional<Sampling> sampling = {};

  Table table(std::string_view text, std::string* description = nullptr) const {
    const ScratchFolder folder;
    Context context(2);
    Input input(folder.file("t.csv", text));
    TableReader reader(input, options, std::vector<std::string>{"y"}, context);
    std::vector<ColumnRequest> requests = reader.requests(schema);
    for (std::size_t j = 0; schema.empty() && j < reader.names().size(); ++j) requests.push_back(reader.request(j));
    Table all = reader.read_all(requests, sampling);
    if (description != nullptr) *description = reader.description();
    return all;
  }

  // The table, or the refusal.
  std::string operator()(std::string_view text) const try {
    return spelled(table(text));
  } catch (const InputError& error) {
    return error.what();
  }
};

std::string numbered_rows(std::size_t count, std::string_view ending = "\n") {
  std::string rows;
  for (std::size_t row = 0; row < count; ++row) rows += fmt::format("{},{}{}", row, row % 500, ending);
  return rows;
}

TEST(Layout, EveryWayOfSavingGivesTheSameTable) {
  for (const char* text : {
           "a,b,y\n1.5,x y,0\n2000,z,1\n",
           "a;b;y\r\n1,5;x y;0\r\n2.000;z;1",
           "a\tb\ty\r1.5\tx y\t0\r2000\tz\t1\r",
           "\ufeff\"a\",\"b\",\"y\"\n\"1.5\",\"x y\",\"0\"\n\"2,000\",\"z\",\"1\"\n",
           "a , b , y\n 1.5 , \"x y\" , 0\n2000, z, 1\n",
           "a,b,y\n\n1.5,x y,0\n,,\n  \n2000,z,1\n,,\n\n",
           "a,b,y,,\n1.5,x y,0,,\n2000,z,1\n",
           "a,b,y\n1.5,x y,0,\n2000,z,1,\n",
           "Report on y, 2024\n\ny\na,b,y\n1.5,x y,0\n2000,z,1\n",
           "Exported,2024,\nX1,X2,X3\na,b,y\n1.5,x y,0\n2000,z,1\n",
           "sep=|\na|b|y\n1.5|x y|0\n2000|z|1\n",
           "a,b,y\n1.5,x y,0\n2000,z,1\nTotal,,1\n",
       }) {
    EXPECT_EQ(Read{}(text), "a:number=1.5|2000 b:category=x y|z y:number=0|1") << text;
  }
}

TEST(Layout, AValueIsNotTakenForTheHeader) {
  EXPECT_EQ(Read{}("p,q\ny,a\nn,b\ny,c\n"), "p:category=y|n|y q:category=a|b|c");
  EXPECT_EQ(Read{}(",b,Y\nk,a,y\nl,b,n\n"), "column_1:category=k|l b:category=a|b Y:category=y|n");
  EXPECT_EQ(Read{}("b,y\nTotal,1\nx,2\nTotal,3\n"), "b:category=Total|x|Total y:number=1|2|3");
}

TEST(Layout, FlagsOverride) {
  EXPECT_EQ((Read{{.separator = "space", .header_row = 2}}("y z\np q\n1 2\n")), "p:number=1 q:number=2");
  EXPECT_EQ((Read{{.decimal = ","}}("a;y\n1.234;1\n")), "a:number=1234 y:number=1");
  EXPECT_EQ((Read{{.missing = {"-200", "unknown"}}}("a;y\n-200,0;unknown\n2,5;k\n")), "a:number=|2.5 y:category=|k");
  EXPECT_EQ((Read{{.encoding = "cp1251"}}("\xe4\xe0,y\n1,2\n")), "да:number=1 y:number=2");
  EXPECT_EQ((Read{{.categorical = {"x", "z"}, .numeric = {"y"}}}("\"x, z\",y\n1.0,007\n")),
            "x, z:category=1.0 y:number=7");
}

TEST(Layout, FaultsAreLocated) {
  EXPECT_THAT(Read{}("a,y\n\"1\n2\",3\n\n4\n5,6\n"), HasSubstr("line 5 has 1 cell, but the header on line 1 has 2"));
  EXPECT_THAT(Read{}("a,y\n1,2\n1,234,\n3,4\n"), HasSubstr("line 3 has 3 cells"));
  EXPECT_THAT(Read{}("a,y\n1,2\n3,\"4\n5,6\n"), HasSubstr("line 3 is never closed"));
  EXPECT_THAT(Read{}("a,y\n1,2\n\xe4,4\n"), AllOf(HasSubstr("line 3 is not UTF-8"), HasSubstr("--encoding")));
  EXPECT_THAT(Read{}("a,y\r\n" + numbered_rows(40'000, "\r\n") + "1\r\n"), HasSubstr("line 40002 has 1 cell"));
  EXPECT_THAT(Read{}("\n \n"), HasSubstr("empty"));
}

TEST(Types, MissingWordsAreMissingOnlyAmongNumbers) {
  EXPECT_EQ(Read{}("a,y\n1,NA\nNA,FR\nn/a,-\nnull,\n?,NA\n-,x\n"), "a:number=1||||| y:category=NA|FR|-||NA|x");
  EXPECT_EQ(Read{}("a,y\n007,True\n12,FALSE\n"), "a:category=007|12 y:boolean=true|false");
}

TEST(Types, ANumericColumnIsNeverSilentlyACategory) {
  EXPECT_THAT(Read{}("a,y\n" + numbered_rows(20) + "\"two\nlines\",1\n"),
              AllOf(HasSubstr("\"a\" holds numbers"), HasSubstr("line 22"), HasSubstr("--missing")));
  EXPECT_THAT(Read{}("a,y\n" + numbered_rows(20, " kg\n")), HasSubstr("\"y\" has a unit"));
  std::string description;
  EXPECT_TRUE(Read{}.table("a,y\n0,1\n1,1\n2,1\n3+,1\n", &description)[0].is_category());
  EXPECT_THAT(description, HasSubstr("\"a\" is a category, having \"3+\" on line 5"));
}

TEST(Types, AnAmbiguousMarkNeedsTheFlag) {
  EXPECT_THAT(Read{}("a;y\n1.234;1\n"), AllOf(HasSubstr("\"1.234\" on line 2"), HasSubstr("--decimal")));
  EXPECT_THAT(Read{}("a,y\n\"1,234\",1\n"), HasSubstr("--decimal"));
  EXPECT_THAT(Read{}("a;y\n1.5;1\n2,5;1\n"), HasSubstr("both \"1.5\" on line 2 and \"2,5\" on line 3"));
  EXPECT_EQ(Read{}("a,y\n1.234,1\n"), "a:number=1.234 y:number=1");
  EXPECT_EQ(Read{}("a;y\n1.234;0,5\n"), "a:number=1234 y:number=0.5");
  EXPECT_EQ((Read{{}, {{"a"}}}("a;y\n1.234;0,5\n")), "a:number=1234");
  EXPECT_THAT(Read{}("a\ty\n1.234\t0,5\n"), HasSubstr("--decimal"));
}

TEST(Types, ADayIsNeverSilentlyAMonth) {
  EXPECT_THAT(Read{}("y\n1/2/11\n"), AllOf(HasSubstr("\"1/2/11\" on line 2"), HasSubstr("--date-order")));
  EXPECT_THAT(Read{}("y\n13/1/11\n1/13/11\n"), HasSubstr("need one order"));
  EXPECT_EQ((Read{{.date_order = "dmy"}}("y\n1/2/11\n")), "y:date=2011-02-01");
  EXPECT_THAT((Read{{.date_order = "dmy"}}("y\n1/13/11\n")), HasSubstr("\"1/13/11\" on line 2"));
  const Table training = Read{}.table("y\n1/2/11\n1/13/11\n");
  EXPECT_EQ(spelled(training), "y:date=2011-01-02|2011-01-13");
  EXPECT_EQ((Read{{}, training.schema()}("y\n3/4/11\n")), "y:date=2011-03-04");
}

TEST(Types, NewDataIsReadAsStored) {
  const Read read{{}, {{"a", ColumnType::category, {"1", "7"}}, {"y", ColumnType::number}}};
  EXPECT_EQ(read("Y,extra,a\n007,x,1.0\nNA,x,007\n"), "a:category=1|007 y:number=7|");
  EXPECT_THAT(read("a,y\n1,2\n1,many\n"), HasSubstr("must hold numbers, as in training, but has \"many\" on line 3"));
  EXPECT_THAT(read("a,a,y\n1,2,3\n"), HasSubstr("two columns are named \"a\""));
  EXPECT_THAT((Read{{}, {{"y"}, {"Y"}}}("y\n1\n")), HasSubstr("no column \"Y\""));
}

TEST(Types, MissingCodesAreRemembered) {
  const Schema schema = Read{{.missing = {"-200"}}}.table("y\n1\n-200\n").schema();
  EXPECT_EQ((Read{with_stored_codes({}, schema), schema}("y\n-200.0\n3\n")), "y:number=|3");
}

TEST(Sample, IsUniformAndInOrder) {
  const std::string text = "a,y\n" + numbered_rows(50'000);
  const Table sample = Read{.sampling = Sampling{2'000}}.table(text);
  ASSERT_EQ(sample.rows(), 2'000U);
  const auto rows = sample[0].values();
  EXPECT_TRUE(std::is_sorted(rows.begin(), rows.end()));
  for (int tenth = 0; tenth < 10; ++tenth) {
    EXPECT_NEAR(std::count_if(rows.begin(), rows.end(), [&](double row) { return std::floor(row / 5'000) == tenth; }),
                200, 55);
  }
  EXPECT_NE(spelled(Read{.sampling = Sampling{2'000, 1}}.table(text)), spelled(sample));
}

TEST(Sample, TakesWholeGroups) {
  const std::string text = "a,y\n" + numbered_rows(10'000);
  const Table sample = Read{.sampling = Sampling{1'010, 0, 1}}.table(text);
  EXPECT_EQ(sample.rows(), 1'000U);
  EXPECT_EQ(std::set(sample[1].values().begin(), sample[1].values().end()).size(), 50U);
  EXPECT_THAT((Read{.sampling = Sampling{10, 0, 1}}(text)), HasSubstr("--sample-rows"));
}

TEST(Formats, ReadBackWhatIsWritten) {
  Random random{0, "formats"};
  const std::vector<std::string> words{"a,b", "say \"x\"", "two\nlines", "Возраст", "t\tab", "NA"};
  std::vector<double> numbers;
  std::vector<double> truths;
  std::vector<double> dates;
  std::vector<std::int32_t> codes;
  for (int row = 0; row < 300; ++row) {
    numbers.push_back(row % 7 == 3 ? missing : std::ldexp(random.normal(), static_cast<int>(random.below(200)) - 100));
    truths.push_back(row % 2);
    dates.push_back(std::floor(random.uniform() * 2e9));
    codes.push_back(static_cast<std::int32_t>(random.below(7)) - 1);
  }
  const Table table({Column({"x, y"}, numbers), Column({"b", ColumnType::boolean}, truths),
                     Column({"d", ColumnType::date}, dates), Column::category("c", codes, words)});
  const ScratchFolder folder;
  Context context(2);
  for (const char* name : {"t.csv", "t.tsv", "t.csv.gz", "t.parquet", "t.feather"}) {
    write_table(table, folder / name, context);
    EXPECT_EQ(spelled(read_table(folder / name, {}, context)), spelled(table)) << name;
    const std::string bytes = read_file(folder / name);
    if (output_format(name) <= Format::tsv && !std::string_view(name).ends_with(".gz")) continue;
    EXPECT_THROW(read_table(folder.file(name, bytes.substr(0, bytes.size() - 9)), {}, context), InputError) << name;
  }
}

}  // namespace
}  // namespace winze::io
