#pragma once

#include "command.h"
#include "winze/formula/recipe.h"

// The DATA argument as data to learn from, read as the flags say. Each function notes in a line how it read the file.
namespace winze::cli {

// For Common::roles. The features are all columns but the target, --drop, --weights and --groups; the --time column
// stays one. Notes the task and the rows without a target, and refuses a constant target.
Dataset read_dataset(Call& call);

// The same with the recipe's columns alone. It gives their types and missing values, the task and the default target.
Dataset read_searched(Call& call, const Recipe& recipe);

// All the columns, by the recipe where there is one, less those that only name the rows: in a sorted file these would
// give the target away. They are added to `left_out`.
Dataset read_for_model(Call& call, const Recipe* recipe = nullptr, Schema* left_out = nullptr);

}  // namespace winze::cli
