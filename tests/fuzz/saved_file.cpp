// A file that loads must be safe to use in every way, and must load again once it is saved.
#include <algorithm>
#include <random>

#include "awkward_table.h"
#include "properties.h"
#include "winze/format/export.h"
#include "winze/format/model_file.h"
#include "winze/format/recipe_file.h"
#include "winze/report/recipe_text.h"
#include "winze/report/training_text.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

namespace {

using namespace winze;
using namespace winze::fuzz;

// One language for each input: exporting takes most of the time.
void export_code(const auto& saved, std::size_t choice, Context& context) {
  if (choice % 4 == 3) {
    accepts([&] { to_c(saved, {}, context); });
  } else {
    accepts([&] { to_sql(saved, {.dialect = static_cast<Dialect>(choice % 4)}, context); });
  }
}

void use(const Recipe& recipe, Context& context) {
  const Table features = compute_features(recipe, awkward_table(recipe.schema, 5), context);
  promise(features.width() == recipe.features.size(), "each feature is computed");
  recipe_text(recipe);
  recipe_summary_json(recipe);
  const std::string saved = recipe_to_json(recipe);
  promise(recipe_to_json(recipe_from_json(saved)) == saved, "a recipe survives saving");
}

void use(const Trained& trained, Context& context) {
  const Model& model = *trained.model;
  // Trees have one engine for a few rows and another for many.
  for (const std::size_t rows : {2, 13}) {
    const Matrix predictions = model.predict(awkward_table(model.schema(), rows), context);
    promise(predictions.rows == rows && predictions.columns == model.target().outputs(), "each row is predicted");
    accepts([&] { prediction_table(model.target(), predictions); });
  }
  training_text(trained);
  training_json(trained);
  model_text(model);
  accepts([&] { model_text(model, {.tree = 0}); });
  accepts([&] { model_graphviz(model); });
  const std::string saved = model_to_json(trained);
  promise(model_to_json(model_from_json(saved)) == saved, "a model survives saving");
}

// Where the JSON value that starts at `at` ends.
std::size_t end_of_value(std::string_view text, std::size_t at) {
  for (int depth = 0; at < text.size(); ++at) {
    if (text[at] == '"') at = std::min(text.find('"', at + 1), text.size() - 1);
    if (text[at] == '[' || text[at] == '{') ++depth;
    if (text[at] == ']' || text[at] == '}' ? depth-- == 0 : text[at] == ',' && depth == 0) break;
  }
  return at;
}

}  // namespace

// Changing bytes mostly breaks the JSON, so most mutations replace, repeat or drop a whole value instead.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t most, unsigned seed) {
  constexpr std::array values{"0",    "1",  "2",  "3",    "-1",    "0.5",    "1e308",      "-1e308",     "5e-324",
                              "null", "[]", "{}", "true", R"("")", R"("a")", "2147483647", "4294967296", "1000"};
  std::minstd_rand random(seed);
  std::string text(as_text(bytes, size));
  std::vector<std::size_t> starts;
  for (std::size_t at = 1; at < size; ++at) {
    if (text[at - 1] == ':' || text[at - 1] == '[' || text[at - 1] == ',') starts.push_back(at);
  }
  if (starts.empty() || random() % 4 == 0) return LLVMFuzzerMutate(bytes, size, most);
  const auto value_at = [&](std::size_t at) { return text.substr(at, end_of_value(text, at) - at); };
  const std::size_t at = starts[random() % starts.size()];
  const std::string old = value_at(at);
  switch (random() % 6) {
    case 0:
      text.insert(at, old + ",");
      break;
    case 1:
      text[at - 1] == ',' ? text.erase(at - 1, old.size() + 1) : text.erase(at, old.size() + 1);
      break;
    case 2:
      text.replace(at, old.size(), value_at(starts[random() % starts.size()]));
      break;
    default:
      text.replace(at, old.size(), values[random() % values.size()]);
  }
  return text.copy(reinterpret_cast<char*>(bytes), most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static Context context(1);
  std::optional<Recipe> recipe;
  std::optional<Trained> trained;
  accepts([&] {
    const SavedFile file(as_text(bytes, size));
    if (file.kind() == SavedKind::recipe) {
      recipe = recipe_from_file(file);
    } else {
      trained = read_model(file);
    }
  });
  if (recipe) {
    use(*recipe, context);
    export_code(*recipe, size, context);
  } else if (trained) {
    use(*trained, context);
    export_code(*trained->model, size, context);
  }
  return 0;
}
