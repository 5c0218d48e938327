#pragma once

#include "winze/formula/recipe.h"
#include "winze/report/html.h"

namespace winze {

// With `data`, the rows that the recipe was found on, the page also draws why the first few features work. It reads a
// few thousand of those rows and keeps only binned densities.
std::string discover_page(const Recipe& recipe, const Dataset* data, Context& context);

// For any page on a model that holds a recipe.
Html leak_warnings(std::span<const std::string> leaks);
Html feature_chart(const Recipe& recipe);

}  // namespace winze
