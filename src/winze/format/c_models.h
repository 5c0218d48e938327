#pragma once

#include "winze/format/c_source.h"
#include "winze/model/model.h"

namespace winze::c {

// Defines `void NAME(const double *x, double *out)`, which writes the model's value or probabilities, and gives NAME.
// The model's column j is x[columns[j]], where a category is its level's index.
std::string define_model(Source& source, const Model& model, const std::vector<std::size_t>& columns, Context& context);

}  // namespace winze::c
