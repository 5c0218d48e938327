#include "winze/format/model_file.h"

#include "winze/base/safe_file.h"
#include "winze/format/model_parts.h"
#include "winze/format/recipe_file.h"

namespace winze {
namespace {

using Numbers = std::map<std::string, double>;

// An option may hold 1 or 1.0, which mean a count and a share, so each value is saved under the name of its type.
constexpr std::array<std::string_view, 7> value_types{"none", "flag", "integer", "number", "text", "list", "weights"};

void write_numbers(JsonWriter& out, const Numbers& numbers) {
  out.object([&] {
    for (const auto& [name, number] : numbers) out.field(name, number);
  });
}

Numbers read_numbers(const JsonValue& json) {
  Numbers numbers;
  for (const auto& [name, number] : json.fields()) numbers[name] = number.number();
  return numbers;
}

void write_settings(JsonWriter& out, const Settings& settings) {
  const auto write_value = [&]<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, std::monostate>) {
      out.null();
    } else if constexpr (std::is_same_v<Value, Numbers>) {
      write_numbers(out, value);
    } else {
      out.value(value);
    }
  };
  out.object([&] {
    for (const auto& setting : settings) {
      out.key(setting.first).object([&] {
        out.key(value_types.at(setting.second.index()));
        std::visit(write_value, setting.second);
      });
    }
  });
}

OptionValue read_value(const JsonValue& json) {
  using Range = std::numeric_limits<std::int64_t>;
  if (const auto flag = json.find("flag")) return flag->flag();
  if (const auto integer = json.find("integer")) return integer->integer(Range::min(), Range::max());
  if (const auto number = json.find("number")) return number->number();
  if (const auto text = json.find("text")) return text->text();
  if (const auto list = json.find("list")) return list->texts();
  if (const auto weights = json.find("weights")) return read_numbers(*weights);
  return {};
}

Settings read_settings(const JsonValue& json) {
  Settings settings;
  for (const auto& [name, value] : json.fields()) settings[name] = read_value(value);
  return settings;
}

void write_training(JsonWriter& out, const Trained& trained) {
  out.object([&] {
    out.field("learner", trained.plan.learner);
    write_settings(out.key("settings"), trained.plan.settings);
    if (trained.plan.discovery) write_settings(out.key("discovery"), *trained.plan.discovery);
    write_numbers(out.key("figures"), trained.figures);
    out.field("rows", trained.fingerprint.rows);
    const std::vector<std::uint64_t>& hashes = trained.fingerprint.hashes;
    out.field("row_hashes", std::vector<double>(hashes.begin(), hashes.end()));
  });
}

void read_training(const JsonValue& json, Trained& trained) {
  trained.plan.learner = json["learner"].text();
  trained.plan.settings = read_settings(json["settings"]);
  if (const auto discovery = json.find("discovery")) trained.plan.discovery = read_settings(*discovery);
  trained.figures = read_numbers(json["figures"]);
  for (const auto& [name, value] : trained.figures) {
    require(std::isfinite(value) || name == "oob_score", "\"{}\" must be a number", name);
  }
  trained.fingerprint.rows = json["rows"].count();
  for (const JsonValue& hash : json["row_hashes"].items()) {
    trained.fingerprint.hashes.push_back(hash.index(std::size_t{1} << 53));  // they are written as doubles
  }
}

}  // namespace

JsonWriter model_document(const Trained& trained, JsonWriter writer) {
  const Model& inner = inner_model(*trained.model);
  const auto* pipeline = dynamic_cast<const Pipeline*>(trained.model.get());
  return saved(std::move(writer), SavedKind::model, [&](JsonWriter& out) {
    out.object([&] {
      write_training(out.key("training"), trained);
      write_target(out.key("target"), inner.target());
      write_schema(out.key("columns"), inner.schema());
      if (pipeline != nullptr) write_recipe(out.key("recipe"), *pipeline->recipe());
      write_parameters(out.key("parameters"), inner);
    });
  });
}

std::string model_to_json(const Trained& trained) { return model_document(trained, JsonWriter()).text(); }

Trained read_model(const SavedFile& file) {
  Trained trained;
  file.read(SavedKind::model, [&](const JsonValue& json) {
    read_training(json["training"], trained);
    trained.model = read_parameters(json["parameters"], read_schema(json["columns"]), read_target(json["target"]));
    check_learner(trained.plan.learner, trained.plan.settings, trained.model->target().task);
    require(is_made_by(*trained.model, trained.plan.learner), "its model is not of the kind that \"{}\" makes",
            trained.plan.learner);
    if (const auto saved = json.find("recipe")) {
      const auto recipe = std::make_shared<const Recipe>(read_recipe(*saved));
      trained.model = std::make_shared<Pipeline>(recipe, trained.model);
      if (!trained.plan.discovery) trained.plan.recipe = recipe;
    }
  });
  return trained;
}

Trained model_from_json(std::string_view text) { return read_model(SavedFile(text)); }

void save_model(const Trained& trained, const std::string& path, Context& context) {
  const Pieces pieces = model_document(trained, JsonWriter(&context)).pieces();
  SafeFile file(path);
  for (const std::string& piece : pieces) file.write(piece);
  file.commit();
}

Trained load_model(const std::string& path) { return read_model(SavedFile(read_file(path), path)); }

}  // namespace winze
