#include "winze/report/html.h"

#include <gmock/gmock.h>

#include "winze/base/random.h"
#include "winze/report/charts.h"
#include "winze/report/page.h"

namespace winze {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Html, EscapesTextInContentAndAttributes) {
  const std::string text = "<b a='1' c=\"2\">&{}\n";
  const std::string escaped = "&lt;b a=&#39;1&#39; c=&quot;2&quot;&gt;&amp;{} ";
  EXPECT_EQ(markup(R"(<p title="{}">{}</p>)", text, markup("<i>{}</i>", text)).source(),
            "<p title=\"" + escaped + "\"><i>" + escaped + "</i></p>");
  EXPECT_EQ((markup("<br>") + "<br>").source(), "<br>&lt;br&gt;");
}

TEST(Html, RefusesAPatternThatDoesNotFitItsParts) {
  EXPECT_THROW(markup("{}{}", "a"), std::logic_error);
  EXPECT_THROW(markup("{}", "a", "b"), std::logic_error);
}

TEST(Page, EmbedsWithoutStylingItsHost) {
  const std::string piece = embedded_page(page("<main>", "</body>", paragraph("text")));
  EXPECT_THAT(piece, testing::EndsWith("<p>text</p></main>"));
  EXPECT_THAT(piece, Not(HasSubstr("body{")));
  EXPECT_THAT(piece, Not(HasSubstr("<head")));
}

TEST(Charts, BarsAreInProportion) {
  const Bar bars[] = {{"a", "3", 3}, {"b", "-1", -1}};
  EXPECT_THAT(bar_chart(bars).source(), HasSubstr(R"(x="25%" width="75%")"));
  EXPECT_THAT(bar_chart(bars).source(), HasSubstr(R"(x="0%" width="25%")"));
}

BinnedDensity two_normals(double gap, double scale) {
  Random random(0, "test");
  TargetGroups groups{{"a", "b"}};
  std::vector<double> values;
  for (int row = 0; row < 20'000; ++row) {
    groups.of_row.push_back(row % 2);
    groups.weights.push_back(1);
    values.push_back(scale * (random.normal() + gap * (row % 2)));
  }
  return density_of(Column({"x"}, values), groups);
}

TEST(BinnedDensity, OverlapIsThatOfTheDistributions) {
  for (const double gap : {0.0, 1.0, 3.0})
    EXPECT_NEAR(two_normals(gap, 1).overlap, std::erfc(gap / std::sqrt(8)), 0.025);
}

TEST(BinnedDensity, DrawsAnyScale) {
  for (const double scale : {0.0, 1e-320, 1e-9, 1e300, 4e307, missing}) {
    const std::string chart = density_chart(two_normals(1, scale), "x").source();
    EXPECT_THAT(chart, Not(testing::ContainsRegex("nan|inf"))) << scale;
  }
}

}  // namespace
}  // namespace winze
