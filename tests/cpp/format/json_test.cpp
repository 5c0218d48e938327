#include <gtest/gtest.h>

#include <bit>

#include "winze/base/random.h"
#include "winze/format/model_file.h"

namespace winze {
namespace {

TEST(Json, EveryDoubleReadsBackExactly) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> values{0.0,
                             -0.0,
                             1e15,
                             123456789012345678901.0,
                             -9.3e18,
                             0.1 + 0.2,
                             Limits::max(),
                             Limits::denorm_min(),
                             Limits::infinity(),
                             -Limits::infinity(),
                             missing};
  Random random{1, "doubles"};
  while (values.size() < 5'000) values.push_back(defined(std::bit_cast<double>(random.bits())));
  JsonWriter out;
  out.value(values);
  const std::vector<double> read = JsonDocument(std::move(out).text()).root().numbers();
  ASSERT_EQ(read.size(), values.size());
  for (std::size_t i = 0; i < read.size(); ++i) {
    EXPECT_EQ(std::bit_cast<std::uint64_t>(read[i]), std::bit_cast<std::uint64_t>(values[i])) << values[i];
  }
}

TEST(Json, AnyTextStaysText) {
  std::string text = "Возраст \"\\";
  for (char code = 0; code < ' '; ++code) text += code;
  JsonWriter out;
  out.object([&] { out.field(text, text); });
  EXPECT_EQ(JsonDocument(std::move(out).text()).root()[text].text(), text);
}

// Under the sanitizers, this shows that no altered file leads to a bad read.
TEST(ModelFile, EachChangedDigitIsRefusedOrHarmless) {
  Context context(1);
  Random random{1, "rows"};
  std::vector<double> x(60);
  std::vector<std::int32_t> codes(60);
  std::vector<double> y(60);
  for (std::size_t row = 0; row < y.size(); ++row) {
    x[row] = static_cast<double>(random.below(10));
    codes[row] = static_cast<std::int32_t>(random.below(3));
    y[row] = codes[row] == 1 ? 2 : static_cast<double>(x[row] > 4);
  }
  const Table table({Column({"x"}, x), Column::category("c", codes, std::vector<std::string>{"a", "b", "c"})});
  const Dataset data = make_dataset(table, {Column({"y"}, y), Task::classification});
  const Settings two{{"n_estimators", std::int64_t{2}}};
  const Settings two_lists{{"n_estimators", std::int64_t{2}}, {"estimator", std::string("list")}};
  for (const Plan& plan : {Plan{"list"}, Plan{"tree"}, Plan{"bagging", two_lists}, Plan{"boosting", two},
                           Plan{"linear"}, Plan{"prototype"}}) {
    const Trained trained = train(data, plan, context);
    const std::string text = model_to_json(trained);
    EXPECT_EQ(model_from_json(text).model->predict(table, context), trained.model->predict(table, context));
    int refused = 0;
    for (std::size_t at = text.find("\"target\""); at < text.size(); ++at) {
      if (std::isdigit(text[at]) == 0 || std::isdigit(text[at - 1]) != 0) continue;
      for (const char digit : {'0', '2', '9'}) {
        try {
          const Trained altered = model_from_json(text.substr(0, at) + digit + text.substr(at + 1));
          EXPECT_EQ(altered.model->predict(table, context).rows, table.rows());
        } catch (const InputError&) {
          ++refused;
        }
      }
    }
    EXPECT_GT(refused, 0) << plan.learner;
  }
}

}  // namespace
}  // namespace winze
