#pragma once

#include "winze/format/saved_file.h"
#include "winze/model/model.h"

// The "parameters" of a model file: all of a model but its columns and target.
namespace winze {

void write_parameters(JsonWriter& out, const Model& model);
ModelPtr read_parameters(const JsonValue& json, const Schema& schema, const TargetSpec& target);

}  // namespace winze
