// A formula that parses must print as text that parses to the same formula, and never give an infinity.
#include "awkward_table.h"
#include "properties.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/recipe.h"
#include "winze/formula/text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace winze;
  using namespace winze::fuzz;
  static const Recipe recipe{{{"a"},
                              {"b"},
                              {"by"},
                              {"x `y`"},
                              {"log"},
                              {"1e5"},
                              {"ok", ColumnType::boolean},
                              {"when", ColumnType::date},
                              {"city", ColumnType::category, {"Oslo", "Rome"}}}};
  static const Table table = awkward_table(recipe.schema, 11);

  Formula formula;
  if (!accepts([&] { formula = parse_formula(as_text(bytes, size), recipe.schema); })) return 0;
  promise(parse_formula(to_text(formula, recipe.schema), recipe.schema) == formula, "the text means the formula");
  promise(new_feature_name(recipe, formula).find_first_of(",:\"[]{}<") == std::string::npos, "the name is safe");
  for (const double value : evaluate(formula, table)) promise(!std::isinf(value), "no value is infinite");
  return 0;
}
