#include "winze/format/saved_file.h"

#include <algorithm>
#include <unordered_set>

#include "winze/base/limits.h"
#include "winze/base/text.h"

namespace winze {
namespace {

constexpr std::array<std::string_view, 2> kind_names{"recipe", "model"};
constexpr std::array<std::string_view, 2> task_names{"classification", "regression"};
constexpr std::array<std::string_view, 3> date_orders{"dmy", "mdy", "ymd"};

std::string_view name_of(SavedKind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

template <class Read>
auto explained(std::string_view name, std::string_view fault, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    fail("{} {}: {}", name, fault, error.what());
  }
}

ColumnType read_type(const JsonValue& json) {
  return json.choice<ColumnType>(std::array{type_name(ColumnType::number), type_name(ColumnType::boolean),
                                            type_name(ColumnType::category), type_name(ColumnType::date)});
}

}  // namespace

JsonWriter saved(JsonWriter out, SavedKind kind, FunctionRef<void(JsonWriter&)> write_content) {
  out.object([&] {
    out.field("format", "winze");
    out.field("version", format_version);
    out.field("kind", name_of(kind));
    write_content(out.key(name_of(kind)));
  });
  require(out.text_size() + 1 < std::numeric_limits<std::uint32_t>::max(),
          "the {} would be larger than 4 GB, which is the limit of a saved file", name_of(kind));
  return out;
}

SavedFile::SavedFile(std::string_view text, std::string_view name)
    : SavedFile(name.empty() ? "the file" : fmt::format("\"{}\"", name), text, {}) {}

SavedFile SavedFile::unpack(std::string_view bytes) {
  const std::size_t end = bytes.find('\0');
  require(end < bytes.size(), "the pickle is cut short, or is not a winze recipe or model");
  return {"the pickle", bytes.substr(0, end), bytes.substr(end + 1)};
}

SavedFile::SavedFile(std::string name, std::string_view text, std::string_view tail)
    : name_(std::move(name)),
      document_(
          explained(name_, "is damaged, or is not a winze recipe or model", [&] { return JsonDocument(text, tail); })) {
  const JsonValue root = document_.root();
  explained(name_, "is not a winze recipe or model",
            [&] { require(root["format"].text() == "winze", R"("format" is not "winze")"); });
  const auto version = explained(name_, "is damaged", [&] { return root["version"].count(); });
  require(version <= format_version, "{} has format version {}, from a newer winze; this one reads up to version {}",
          name_, version, format_version);
  kind_ = explained(name_, "is damaged", [&] {
    require(version > 0, "there is no version 0");
    return root["kind"].choice<SavedKind>(kind_names);
  });
}

void SavedFile::read(SavedKind expected, FunctionRef<void(const JsonValue&)> read_content) const {
  require(kind_ == expected, "{} holds a {}, where a {} is needed", name_, name_of(kind_), name_of(expected));
  explained(name_, "is damaged", [&] { read_content(document_.root()[name_of(kind_)]); });
}

void write_schema(JsonWriter& out, const Schema& schema) {
  out.array([&] {
    for (const ColumnSpec& column : schema) {
      out.object([&] {
        out.field("name", column.name);
        out.field("type", type_name(column.type));
        if (column.is_category()) out.field("levels", column.levels);
        if (!column.date_order.empty()) out.field("date_order", column.date_order);
        if (!column.missing_codes.empty()) out.field("missing_codes", column.missing_codes);
      });
    }
  });
}

Schema read_schema(const JsonValue& json) {
  const std::vector<JsonValue> columns = json.items();
  require(columns.size() <= limits::columns, "it has {} columns; the limit is {}", columns.size(), limits::columns);
  Schema schema;
  std::unordered_set<std::string> names;
  for (const JsonValue& column : columns) {
    ColumnSpec spec{column["name"].text(), read_type(column["type"])};
    if (spec.is_category()) spec.levels = column["levels"].texts();
    if (const auto order = column.find("date_order")) spec.date_order = date_orders[order->choice<int>(date_orders)];
    if (const auto codes = column.find("missing_codes")) spec.missing_codes = codes->texts();
    require(names.insert(spec.name).second, "two columns are named \"{}\"", spec.name);
    require(std::adjacent_find(spec.levels.begin(), spec.levels.end(), std::greater_equal<>()) == spec.levels.end(),
            "the levels of \"{}\" must be distinct and in order", spec.name);
    schema.push_back(std::move(spec));
  }
  return schema;
}

void write_target(JsonWriter& out, const TargetSpec& target) {
  out.object([&] {
    out.field("name", target.name);
    out.field("task", task_names.at(static_cast<std::size_t>(target.task)));
    out.field("type", type_name(target.label_type));
    if (target.is_classification()) out.field("classes", target.classes);
  });
}

TargetSpec read_target(const JsonValue& json) {
  TargetSpec target{json["name"].text(), json["task"].choice<Task>(task_names), {}, read_type(json["type"])};
  if (!target.is_classification()) return target;
  target.classes = json["classes"].texts();
  require(!target.classes.empty() && target.classes.size() <= limits::classes,
          "it has {} classes; there may be 1 to {}", target.classes.size(), limits::classes);
  std::unordered_set<std::string_view> seen;
  for (const std::string& label : target.classes) {
    require(seen.insert(label).second, "two classes are named \"{}\"", label);
    require(target.label_type != ColumnType::number || parse_number(label), "class \"{}\" is not a number", label);
  }
  return target;
}

}  // namespace winze
