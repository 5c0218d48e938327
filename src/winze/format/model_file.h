#pragma once

#include "winze/format/saved_file.h"
#include "winze/pipeline/train.h"

// docs/format.md describes the file. Whatever is wrong with one, reading it throws InputError.
namespace winze {

JsonWriter model_document(const Trained& trained, JsonWriter writer);
std::string model_to_json(const Trained& trained);
Trained model_from_json(std::string_view text);
Trained read_model(const SavedFile& file);

// Writes by rename.
void save_model(const Trained& trained, const std::string& path, Context& context);
Trained load_model(const std::string& path);

}  // namespace winze
