#pragma once

#include "winze/format/saved_file.h"
#include "winze/formula/recipe.h"

namespace winze {

void write_recipe(JsonWriter& out, const Recipe& recipe);
// The recipe is checked, so that a damaged one is refused here.
Recipe read_recipe(const JsonValue& json);

JsonWriter recipe_document(const Recipe& recipe, JsonWriter writer);
std::string recipe_to_json(const Recipe& recipe);
Recipe recipe_from_file(const SavedFile& file);
// `name` is what messages call the text.
Recipe recipe_from_json(std::string_view text, std::string_view name = {});

void write_evidence(JsonWriter& out, const std::optional<Evidence>& evidence);

Recipe load_recipe(const std::string& path);

}  // namespace winze
