#include "winze/pipeline/pipeline.h"

#include <algorithm>
#include <iterator>

#include "winze/formula/text.h"

namespace winze {
namespace {

Schema raw_schema(const Recipe& recipe, const Model& inner) {
  Schema schema = inner.schema();
  require(schema.size() >= recipe.features.size(), "the model has fewer columns than its recipe has features");
  const std::size_t raw = schema.size() - recipe.features.size();
  for (std::size_t j = raw; j < schema.size(); ++j) {
    require(schema[j].name == recipe.features[j - raw].name && schema[j].type == ColumnType::number,
            "the model's column \"{}\" is not its recipe's feature", schema[j].name);
  }
  schema.resize(raw);
  return schema;
}

}  // namespace

Pipeline::Pipeline(RecipePtr recipe, ModelPtr inner)
    : Model(raw_schema(*recipe, *inner), inner->target()), recipe_(std::move(recipe)), inner_(std::move(inner)) {
  for (const ColumnSpec& needed : needed_columns(*recipe_)) {
    const auto is_it = [&](const ColumnSpec& column) {
      return column.name == needed.name && column.type == needed.type;
    };
    require(std::any_of(schema().begin(), schema().end(), is_it), "the model lacks its recipe's column \"{}\"",
            needed.name);
  }
}

Table Pipeline::enriched(const Table& table, Context& context) const {
  return table.beside(compute_features(*recipe_, table, context));
}

Matrix Pipeline::predict_conformed(const Table& table, Context& context) const {
  return inner_->predict_conformed(enriched(table, context), context);
}

const Model& inner_model(const Model& model) {
  const auto* pipeline = dynamic_cast<const Pipeline*>(&model);
  return pipeline != nullptr ? *pipeline->inner() : model;
}

Table inner_table(const Model& model, const Table& table, Context& context) {
  const auto* pipeline = dynamic_cast<const Pipeline*>(&model);
  const Table raw = conform(table, model.schema());
  return pipeline != nullptr ? pipeline->enriched(raw, context) : raw;
}

std::vector<std::string> column_labels(const Model& model) {
  std::vector<std::string> labels = column_names(model.schema());
  if (const auto* pipeline = dynamic_cast<const Pipeline*>(&model)) {
    const Recipe& recipe = *pipeline->recipe();
    for (const Feature& feature : recipe.features) labels.push_back(to_label(feature.formula, recipe.schema));
  }
  return labels;
}

Dataset with_features(const Dataset& data, const Recipe& recipe, Context& context) {
  for (const Feature& feature : recipe.features) {
    require(!data.table.find(feature.name),
            "the data already has the recipe's feature \"{}\"; give the raw columns, or leave the recipe out",
            feature.name);
  }
  // The pipeline must pass on every level that the recipe knows, even one that these rows lack.
  Schema schema = data.table.schema();
  for (const ColumnSpec& needed : needed_columns(recipe)) {
    ColumnSpec& column = schema[data.table.index_of(needed.name)];
    ColumnSpec merged = needed;
    if (needed.is_category() && column.is_category()) merged.levels = joint_levels(column, needed);
    column = std::move(merged);
  }
  const Table raw = conform(data.table, schema);
  return data.with_table(raw.beside(compute_features(recipe, raw, context)));
}

}  // namespace winze
