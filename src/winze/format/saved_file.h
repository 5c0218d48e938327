#pragma once

#include "winze/data/dataset.h"
#include "winze/format/json_reader.h"
#include "winze/format/json_writer.h"

// What recipes and models share as files: {"format": "winze", "version": 1, "kind": ..., KIND: {...}}.
namespace winze {

inline constexpr int format_version = 1;

enum class SavedKind { recipe, model };

// Gives `out` back with the whole document in it. `write_content` writes one value.
JsonWriter saved(JsonWriter out, SavedKind kind, FunctionRef<void(JsonWriter&)> write_content);

class SavedFile {
 public:
  // Refuses what is not one of our files, or is of a newer version. Messages call it `name`.
  explicit SavedFile(std::string_view text, std::string_view name = {});
  // The same for a packed document, as a pickle holds. The bytes must outlive the result.
  static SavedFile unpack(std::string_view bytes);

  SavedKind kind() const { return kind_; }

  // Refuses another kind. Any InputError from `read_content` is reported as damage to the file.
  void read(SavedKind expected, FunctionRef<void(const JsonValue&)> read_content) const;

 private:
  SavedFile(std::string name, std::string_view text, std::string_view tail);

  std::string name_;
  JsonDocument document_;
  SavedKind kind_ = SavedKind::model;
};

void write_schema(JsonWriter& out, const Schema& schema);
Schema read_schema(const JsonValue& json);

void write_target(JsonWriter& out, const TargetSpec& target);
TargetSpec read_target(const JsonValue& json);

}  // namespace winze
