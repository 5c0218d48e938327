#include "winze/formula/recipe.h"

#include <algorithm>
#include <unordered_set>

#include "winze/base/text.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

std::vector<bool> is_needed(const Recipe& recipe) {
  std::vector<bool> needed(recipe.schema.size());
  for (const Feature& feature : recipe.features) {
    for (const std::size_t column : columns_of(feature.formula)) needed[column] = true;
  }
  return needed;
}

Schema marked_columns(const Schema& all, const std::vector<bool>& marks) {
  Schema schema;
  for (std::size_t j = 0; j < marks.size(); ++j) {
    if (marks[j]) schema.push_back(all[j]);
  }
  return schema;
}

// LightGBM reads blanks as underscores, and SQL ignores case: names must differ by more than that.
std::string folded(std::string name) {
  std::replace(name.begin(), name.end(), ' ', '_');
  return in_lower_case(std::move(name));
}

std::string safe_name(const std::string& label) {
  constexpr std::string_view refused = ",:\"[]{}<";
  constexpr std::string_view replacements = ";;'()()_";
  constexpr std::size_t longest = 58;  // with a suffix, still within the 63 bytes that PostgreSQL keeps
  std::string name = label.starts_with('-') ? "(" + label + ")" : label;  // a spreadsheet would run it
  for (char& byte : name) {
    if (const std::size_t at = refused.find(byte); at != std::string_view::npos) byte = replacements[at];
    if (static_cast<unsigned char>(byte) < ' ') byte = ' ';
  }
  return name.size() <= longest ? name : std::string(cut_to(name, longest - 3)) + "...";
}

}  // namespace

Schema needed_columns(const Recipe& recipe) { return marked_columns(recipe.schema, is_needed(recipe)); }

void compute_features(const Recipe& recipe, const Table& table, std::span<double* const> outputs, Context& context) {
  compute_features(recipe, table, outputs, context, [](std::size_t, std::size_t, std::size_t) {});
}

void compute_features(const Recipe& recipe, const Table& table, std::span<double* const> outputs, Context& context,
                      FunctionRef<void(std::size_t, std::size_t, std::size_t)> written) {
  if (recipe.features.empty()) return;
  const std::vector<bool> needed = is_needed(recipe);
  const Table given = conform(table, marked_columns(recipe.schema, needed));
  // Formulas index the whole schema; the places that they never read hold any column.
  std::vector<std::size_t> places(given.width() == 0 ? 0 : needed.size());
  for (std::size_t j = 0, next = 0; j < places.size(); ++j) places[j] = needed[j] ? next++ : 0;
  const Table columns = given.select(places);
  // Threads take long stretches, since two that first touch the same huge page both wait for it to be cleared.
  constexpr std::size_t step = BlockEvaluator::most_rows;
  const std::size_t stretch = step * std::clamp<std::size_t>(table.rows() / step / context.threads() + 1, 4, 512);
  context.for_blocks(table.rows(), stretch, [&](std::size_t begin, std::size_t end) {
    BlockEvaluator block(columns);
    for (std::size_t first = begin; first < end; first += step) {
      context.check();
      const std::size_t last = std::min(first + step, end);
      block.move_to(first, last - first);
      for (std::size_t k = 0; k < recipe.features.size(); ++k) {
        // There are more short runs of writes than the processor can foresee.
        for (std::size_t row = last; row < std::min(last + step, end); row += 8)
          __builtin_prefetch(outputs[k] + row, 1);
        block.evaluate(recipe.features[k].formula, outputs[k] + first);
        written(k, first, last);
      }
    }
  });
}

Table compute_features(const Recipe& recipe, const Table& table, Context& context) {
  std::vector<std::vector<double>> values(recipe.features.size());
  std::vector<double*> outputs;
  for (std::vector<double>& column : values) {
    column.resize(table.rows());
    outputs.push_back(column.data());
  }
  compute_features(recipe, table, outputs, context);
  std::vector<Column> columns;
  for (std::size_t k = 0; k < values.size(); ++k)
    columns.emplace_back(ColumnSpec{recipe.features[k].name}, std::move(values[k]));
  return Table(std::move(columns), table.rows());
}

void forget_unused_levels(Recipe& recipe) {
  const std::vector<bool> needed = is_needed(recipe);
  for (std::size_t j = 0; j < needed.size(); ++j) {
    if (!needed[j]) recipe.schema[j].levels.clear();
  }
}

void check_recipe(const Recipe& recipe) {
  std::unordered_set<std::string_view> names;
  for (const ColumnSpec& column : recipe.schema) {
    require(names.insert(column.name).second, "two columns are named \"{}\"", column.name);
  }
  for (const Feature& feature : recipe.features) {
    require(!feature.name.empty() && names.insert(feature.name).second, "the feature name \"{}\" is empty or taken",
            feature.name);
    check_formula(feature.formula, recipe.schema);
  }
  for (const Dependency& dependency : recipe.dependencies) {
    check_formula(dependency.left, recipe.schema);
    check_formula(dependency.right, recipe.schema);
  }
}

std::string new_feature_name(const Recipe& recipe, const Formula& formula) {
  std::unordered_set<std::string> taken{folded(recipe.target.name)};
  for (const ColumnSpec& column : recipe.schema) taken.insert(folded(column.name));
  for (const Feature& feature : recipe.features) taken.insert(folded(feature.name));
  const std::string stem = safe_name(to_label(formula, recipe.schema));
  std::string name = stem;
  for (int copy = 2; taken.contains(folded(name)); ++copy) name = fmt::format("{} #{}", stem, copy);
  return name;
}

}  // namespace winze
