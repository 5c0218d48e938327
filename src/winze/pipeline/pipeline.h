#pragma once

#include "winze/formula/recipe.h"
#include "winze/model/model.h"

namespace winze {

using RecipePtr = std::shared_ptr<const Recipe>;

// A recipe and a model trained on its output. It predicts from raw columns.
class Pipeline final : public Model {
 public:
  // The inner model's columns are the raw ones, which make the pipeline's schema, then the recipe's features.
  // The recipe has a schema of its own, which is matched to the raw columns by name.
  Pipeline(RecipePtr recipe, ModelPtr inner);

  const RecipePtr& recipe() const { return recipe_; }
  const ModelPtr& inner() const { return inner_; }

  // From a table with the pipeline's schema, one with the inner model's.
  Table enriched(const Table& table, Context& context) const;
  Matrix predict_conformed(const Table& table, Context& context) const override;

 private:
  RecipePtr recipe_;
  ModelPtr inner_;
};

// The inner model of a pipeline; any other model itself.
const Model& inner_model(const Model& model);

// A table with the schema of `inner_model(model)`, from one that is matched to `model` by name.
Table inner_table(const Model& model, const Table& table, Context& context);

// What to call each column of `inner_model(model)`: its name or, for a feature, its formula.
std::vector<std::string> column_labels(const Model& model);

// `data` with the recipe's features after its own columns, ready for the inner model's learner.
Dataset with_features(const Dataset& data, const Recipe& recipe, Context& context);

}  // namespace winze
