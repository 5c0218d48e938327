#include <gmock/gmock.h>

#include "winze/base/random.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/operators.h"
#include "winze/formula/recipe.h"
#include "winze/formula/rounding.h"
#include "winze/formula/simplify.h"
#include "winze/formula/statistics.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Schema awkward_schema() {
  return {{"a"},       {"b"},  {"a/b"},  {"x, `y`"},
          {"Возраст"}, {"by"}, {"2016"}, {"city", ColumnType::category, {"Oslo", "Rome"}}};
}

Formula random_formula(Random& random, int depth) {
  if (depth == 0 || random.below(5) == 0) {
    return random.below(3) == 0 ? constant_formula(random.normal()) : column_formula(random.below(7));
  }
  if (random.below(10) == 0)
    return statistic_formula(Statistic::rank, {column_formula(7)}, random_formula(random, depth - 1));
  const OperatorInfo& info = all_operators().subspan(3)[random.below(all_operators().size() - 3)];
  Formula formula{info.op};
  while (formula.operands.size() < info.operands) formula.operands.push_back(random_formula(random, depth - 1));
  const bool folds = info.op == Op::negate && formula.operands[0].op == Op::constant;
  return folds ? formula.operands[0] : formula;
}

TEST(FormulaText, ReadsBackWhatItPrints) {
  Random random{0, "formulas"};
  for (int i = 0; i < 500; ++i) {
    const Formula formula = random_formula(random, 5);
    const std::string text = to_text(formula, awkward_schema());
    EXPECT_TRUE(parse_formula(text, awkward_schema()) == formula) << text;
  }
}

TEST(FormulaText, FollowsTheUsualPrecedence) {
  const Table table({Column({"a"}, {3}), Column({"b"}, {2})});
  const auto value = [&](const char* text) { return evaluate(parse_formula(text, table.schema()), table)[0]; };
  EXPECT_EQ(value("a - b - 1"), 0);
  EXPECT_EQ(value("a / b / 2"), 0.75);
  EXPECT_EQ(value("-a^b"), -9);
  EXPECT_EQ(value("b ** a ** b"), 512);
  EXPECT_EQ(value("1 + a * b**2"), 13);
  EXPECT_EQ(value("b^-1 * a"), 1.5);
}

TEST(FormulaText, NamesWhatIsWrong) {
  const auto refuses = [](const std::string& text, const char* cause) {
    EXPECT_THAT([&] { parse_formula(text, awkward_schema()); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses("a +", "at its end");
  refuses("a b", "expected an operator");
  refuses("citi / a", "did you mean \"city\"");
  refuses("city / a", "is a category");
  refuses("sqrt(a, b)", "takes 1 operands");
  refuses("count(a, a, a, a, a)", "1 to 4 keys");
  refuses(std::string(100'000, '(') + "a", "nested deeper");
}

TEST(Rounding, TakesTheFewestDigitsWithinTheTolerance) {
  EXPECT_EQ(rounded(2.7013, 0.01), 2.7);
  EXPECT_EQ(rounded(-39.6, 0.5), -40);
  EXPECT_EQ(rounded(0.004, 0.01), 0);
  EXPECT_EQ(rounded(1.23456e-7, 1e-10), 1.235e-7);
}

TEST(Simplify, CollectsLikeTermsAndFactors) {
  const Schema schema{{"a"}, {"b"}, {"c"}};
  const auto simple = [&](const char* text) { return to_text(collected(parse_formula(text, schema)), schema); };
  EXPECT_EQ(simple("a / b * b"), "a");
  EXPECT_EQ(simple("(a / b) / (c * a)"), "1 / (b * c)");
  EXPECT_EQ(simple("sqrt(a) * b * a^1.5"), "a^2 * b");
  EXPECT_EQ(simple("a - 0.3 * b - (c - 0.1 * b)"), "a - 0.2 * b - c");
  EXPECT_EQ(simple("a + b - 3 * a"), "b - 2 * a");
  EXPECT_EQ(simple("(a - b) / (a + b)"), "(a - b) / (a + b)");
}

TEST(Simplify, KeepsEveryDefinedValue) {
  const Table table({Column({"a"}, {0.7, 2.5, -1.5}), Column({"b"}, {1.3, -0.4, -2})});
  Random random{0, "simplify"};
  const std::array ops{Op::add, Op::subtract, Op::multiply, Op::divide};
  int changed = 0;
  for (int i = 0; i < 500; ++i) {
    Formula formula = column_formula(0);
    for (int step = 0; step < 3; ++step)
      formula = apply(ops[random.below(4)], formula, column_formula(random.below(2)));
    const Formula simple = collected(formula);
    changed += simple == formula ? 0 : 1;
    const std::vector<double> before = evaluate(formula, table);
    const std::vector<double> after = evaluate(simple, table);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (std::isnan(before[row])) continue;
      EXPECT_NEAR(after[row], before[row], 1e-9) << to_text(formula, table.schema());
    }
  }
  EXPECT_GT(changed, 100);
}

TEST(FeatureNames, AreUniqueAndSafe) {
  Recipe recipe{{{"a"}, {"b"}, {"A / B"}, {"x[1], <y>: {\"z\"}"}, {std::string(100, 'w')}}, {"y"}};
  const auto name_of = [&](const Formula& formula) {
    recipe.features.push_back({new_feature_name(recipe, formula), formula});
    return recipe.features.back().name;
  };
  EXPECT_EQ(name_of(column_formula(0) / column_formula(1)), "a / b #2");
  EXPECT_EQ(name_of(apply(Op::negate, column_formula(0))), "(-a)");
  EXPECT_EQ(name_of(apply(Op::min, column_formula(0), column_formula(3))).find_first_of(",:\"[]{}<"),
            std::string::npos);
  const std::string first = name_of(column_formula(4) + column_formula(0));
  const std::string second = name_of(column_formula(4) + column_formula(1));
  EXPECT_NE(first, second);
  EXPECT_LE(second.size(), 63);
}

// Key 0 has 100 rows, key 1 has 40, and key 2 has three, whose target is given.
Dataset keyed_rows(double rare_target) {
  std::vector<double> keys;
  std::vector<double> y;
  for (int row = 0; row < 143; ++row) {
    keys.push_back(row < 100 ? 0 : row < 140 ? 1 : 2);
    y.push_back(row < 140 ? keys.back() * 10 + row % 2 : rare_target);
  }
  return make_dataset(Table({Column({"key"}, keys)}), {Column({"y"}, y), Task::regression});
}

TEST(Statistics, TargetMeansAreShrunkAndSayNothingOfAFewRows) {
  const Formula unfitted = statistic_formula(Statistic::target_mean, {column_formula(0)});
  const Formula mean = fit_statistics(unfitted, keyed_rows(5));
  EXPECT_TRUE(mean == fit_statistics(unfitted, keyed_rows(1e6)));
  const double overall = (100 * 0.5 + 40 * 10.5) / 140;
  EXPECT_THAT(evaluate(mean, Table({Column({"key"}, {1, 2, 7, missing})})),
              testing::Pointwise(testing::DoubleNear(0.005),
                                 std::vector{(40 * 10.5 + 20 * overall) / 60, overall, overall, overall}));
}

TEST(Statistics, TargetMeansNeedSeveralOfTheUsersGroups) {
  Dataset data = keyed_rows(5);
  for (std::uint32_t row = 0; row < data.rows(); ++row) data.groups.push_back(row < 100 ? row : 1'000 + row % 3);
  const Formula mean = fit_statistics(statistic_formula(Statistic::target_mean, {column_formula(0)}), data);
  EXPECT_EQ(mean.lookup->keys, std::vector<double>{0});
}

}  // namespace
}  // namespace winze
