#pragma once

#include "winze/base/options.h"
#include "winze/formula/recipe.h"
#include "winze/model/model.h"

// Recipes and models as code that needs no library. docs/export.md gives the contract. What a target language cannot
// hold is refused with an InputError.
namespace winze {

enum class Dialect { duckdb, sqlite, postgresql };

struct SqlOptions {
  std::string table = "data";
  Dialect dialect = Dialect::duckdb;
  std::optional<std::string> schema;
  std::optional<std::vector<std::string>> keep;

  static void describe(auto& option) {
    option("table", &SqlOptions::table, anything(), "The table or view that the query reads.");
    option("dialect", &SqlOptions::dialect, one_of({"duckdb", "sqlite", "postgresql"}), "The database engine.");
    option("schema", &SqlOptions::schema, anything(), "The database schema that holds the table.");
    option("keep", &SqlOptions::keep, anything(),
           "Columns to copy to the output; by default, a recipe's training columns and none for a model.");
  }
};

struct COptions {
  std::string prefix = "winze";

  static void describe(auto& option) {
    option("prefix", &COptions::prefix, anything(), "What the C file's public names start with.");
  }
};

// One query: the kept columns, then the features.
std::string to_sql(const Recipe& recipe, const SqlOptions& options, Context& context);

// One query: the kept columns, then those of `prediction_names`.
std::string to_sql(const Model& model, const SqlOptions& options, Context& context);

// One C99 file, which defines PREFIX_transform or PREFIX_predict.
std::string to_c(const Recipe& recipe, const COptions& options, Context& context);
std::string to_c(const Model& model, const COptions& options, Context& context);

}  // namespace winze
