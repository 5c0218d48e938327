#include "winze/explain/raw_columns.h"

#include <unordered_map>

namespace winze {
namespace {

// For each input, the raw columns that it is made from.
std::vector<std::vector<std::size_t>> sources_of(const std::vector<std::string>& inputs, const Recipe& recipe,
                                                 const Schema& raw) {
  std::unordered_map<std::string_view, std::vector<std::size_t>> by_name;
  for (std::size_t j = 0; j < raw.size(); ++j) by_name[raw[j].name] = {j};
  for (const Feature& feature : recipe.features) {
    std::vector<std::size_t> columns = columns_of(feature.formula);
    for (std::size_t& column : columns) column = by_name.at(recipe.schema[column].name)[0];
    by_name[feature.name] = std::move(columns);
  }
  std::vector<std::vector<std::size_t>> sources;
  sources.reserve(inputs.size());
  for (const std::string& name : inputs) sources.push_back(by_name.at(name));
  return sources;
}

// Each row of `values` has `width` values for each input.
Matrix shared_out(const Matrix& values, std::size_t width, const std::vector<std::vector<std::size_t>>& sources,
                  std::size_t columns) {
  Matrix shares(values.rows, columns * width);
  for (std::size_t row = 0; row < values.rows; ++row) {
    for (std::size_t input = 0; input < sources.size(); ++input) {
      for (const std::size_t column : sources[input]) {
        for (std::size_t k = 0; k < width; ++k) {
          shares(row, column * width + k) +=
              values(row, input * width + k) / static_cast<double>(sources[input].size());
        }
      }
    }
  }
  return shares;
}

}  // namespace

Importance by_raw_column(const Importance& by_input, const Recipe& recipe, const Schema& raw) {
  const Matrix values = Matrix::repeating(by_input.values, 1);
  return {by_input.measure, column_names(raw),
          shared_out(values, 1, sources_of(by_input.names, recipe, raw), raw.size()).values};
}

ShapValues by_raw_column(const ShapValues& by_input, const Recipe& recipe, const Schema& raw) {
  return {column_names(raw), by_input.base,
          shared_out(by_input.values, by_input.base.size(), sources_of(by_input.names, recipe, raw), raw.size())};
}

}  // namespace winze
