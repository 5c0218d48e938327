#include "training_data.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "data_argument.h"
#include "winze/base/text.h"
#include "winze/discover/identifiers.h"

namespace winze::cli {
namespace {

// Collects the columns to read, each once.
class Requests {
 public:
  explicit Requests(std::vector<io::ColumnRequest> first = {}) {
    for (io::ColumnRequest& request : first) add(std::move(request));
  }

  // Its place in the table that will be read.
  std::size_t add(io::ColumnRequest request) {
    const auto [entry, is_new] = place_of_.try_emplace(request.column, all_.size());
    if (is_new) all_.push_back(std::move(request));
    return entry->second;
  }

  const std::vector<io::ColumnRequest>& all() const { return all_; }

 private:
  std::vector<io::ColumnRequest> all_;
  std::unordered_map<std::size_t, std::size_t> place_of_;
};

std::optional<io::Sampling> sampling_of(const Call& call, std::optional<std::size_t> groups) {
  const auto rows = call.integer("sample_rows");
  if (!has_group(call, Common::sample) || rows == 0) return std::nullopt;
  return io::Sampling{rows, call.seed(), groups};
}

std::optional<Task> given_task(const Call& call) {
  const std::string task = call.text("task").value_or("auto");
  if (task == "auto") return std::nullopt;
  return task == "regression" ? Task::regression : Task::classification;
}

std::unordered_set<std::string> names_in(const Schema& schema) {
  std::unordered_set<std::string> names;
  for (const ColumnSpec& spec : schema) names.insert(spec.name);
  return names;
}

std::vector<io::ColumnRequest> feature_requests(const Call& call, const io::TableReader& reader, std::size_t target,
                                                const Schema& known, bool only_known) {
  std::vector<bool> is_feature(reader.names().size(), true);
  is_feature[target] = false;
  for (const std::size_t column : reader.indices_of(call.list("drop"))) is_feature[column] = false;
  for (const char* role : {"weights", "groups"}) {
    if (const auto column = column_of(call, reader, role)) is_feature[*column] = false;
  }
  std::unordered_map<std::size_t, io::ColumnRequest> stored;
  for (const io::ColumnRequest& request : reader.requests(known)) stored[request.column] = request;
  std::vector<io::ColumnRequest> requests;
  for (std::size_t column = 0; column < is_feature.size(); ++column) {
    if (!is_feature[column] || (only_known && !stored.contains(column))) continue;
    requests.push_back(stored.contains(column) ? stored[column] : reader.request(column));
  }
  return requests;
}

void note_target(Call& call, const Dataset& data, const char* judging_by) {
  const TargetSpec& target = data.target;
  note_rows_without_target(call, data.rows_without_target, target.name);
  if (target.label_type == ColumnType::date && !target.is_classification()) {
    call.note(fmt::format("\"{}\" holds dates, so predictions are in seconds since 1970.", target.name));
  }
  std::unordered_map<std::string, std::string> by_folded;
  for (const std::string& label : target.classes) {
    if (const auto [other, is_new] = by_folded.try_emplace(io::folded(label), label); !is_new) {
      call.note(fmt::format(R"("{}" and "{}" count as two classes.)", other->second, label));
    }
    if (!io::is_missing_word(label)) continue;
    call.note(fmt::format("\"{0}\" counts as a class; if it means missing, use --missing={0}.", label));
  }
  if (given_task(call)) return;
  const std::string classes = fmt::format("classification ({})", counted(target.classes.size(), "class"));
  call.note(fmt::format("The task is {}, judging by {}; --task overrides that.",
                        target.is_classification() ? classes : "regression",
                        judging_by != nullptr ? judging_by : '"' + target.name + '"'));
}

// Takes out the certain identifiers but for those in `wanted`, and warns of the other running numbers.
void leave_out_identifiers(Call& call, Dataset& data, Schema* left_out, FunctionRef<bool(const std::string&)> wanted) {
  const std::vector<Identifier> identifiers = find_identifiers(data, call.context());
  std::vector<std::size_t> kept;
  for (std::size_t j = 0; j < identifiers.size(); ++j) {
    const Column& column = data.table[j];
    const Identifier kind = identifiers[j] == Identifier::no || wanted(column.name()) ? Identifier::no : identifiers[j];
    if (kind == Identifier::certain) {
      call.note(fmt::format("Left out \"{}\", which only names the rows; --{} keeps it.", column.name(),
                            column.is_category() ? "categorical" : "numeric"));
      if (left_out != nullptr) left_out->push_back(column.spec());
      continue;
    }
    kept.push_back(j);
    if (kind == Identifier::running_number) {
      call.note(
          fmt::format("Warning: \"{}\" is a running number. If it only counts the rows, --drop it.", column.name()));
    }
  }
  require(!kept.empty(), "every column only names the rows; --numeric or --categorical keeps one");
  data.table = data.table.select(kept);
}

void note_unsearched(Call& call, const Table& table, const Recipe& recipe) {
  std::vector<std::string> names = table.names();
  const std::unordered_set<std::string> searched = names_in(recipe.schema);
  std::erase_if(names, [&](const std::string& name) { return searched.contains(name); });
  if (names.empty()) return;
  constexpr std::size_t most_shown = 8;
  call.note(fmt::format("The model also uses \"{}\"{}, which the recipe was made without; --drop leaves columns out.",
                        join(std::span(names).first(std::min(names.size(), most_shown)), "\", \""),
                        names.size() > most_shown ? " and more" : ""));
}

// The columns that the recipe's features need, and those others of it that the file has and no flag gives a type.
Schema typed_by(const Recipe& recipe, const io::TableReader& reader) {
  const std::unordered_set<std::string> needed = names_in(needed_columns(recipe));
  Schema schema = recipe.schema;
  std::erase_if(schema, [&](const ColumnSpec& spec) {
    const auto column = reader.find(spec.name);
    return !needed.contains(spec.name) &&
           (!column || reader.names()[*column] != spec.name || reader.request(*column).type);
  });
  return schema;
}

enum class Columns { all, of_recipe, for_model };

Dataset read_columns(Call& call, Columns columns, const Recipe* recipe, Schema* left_out = nullptr) {
  require(call.has("target") || recipe != nullptr, "--target is required: name the column to predict");
  const std::string target_name =
      recipe == nullptr || call.has("target") ? call.argument("target") : recipe->target.name;
  io::TableReader reader = open_data(call, recipe != nullptr ? recipe->schema : Schema{}, {target_name});
  const std::size_t target_column = reader.index_of(target_name);
  const bool only_known = columns == Columns::of_recipe;
  const Schema known = recipe == nullptr ? Schema{} : only_known ? recipe->schema : typed_by(*recipe, reader);
  std::optional<Task> task;
  if (recipe != nullptr && (only_known || reader.find(recipe->target.name) == target_column))
    task = recipe->target.task;

  Requests requests(feature_requests(call, reader, target_column, known, only_known));
  const std::size_t features = requests.all().size();
  require(features > 0, "the table has no column to learn from, only the target");
  const std::size_t target = requests.add(reader.request(target_column));
  RolePlaces place_of;
  for (const std::string role : {"weights", "time", "groups"}) {
    const auto column = column_of(call, reader, role);
    if (!column) continue;
    place_of[role] = requests.add(role_request(reader, role, *column));
    require(place_of[role] != target, "--{} names the target", role);
  }

  const Table table = reader.read_all(requests.all(), sampling_of(call, column_of(call, reader, "groups")));
  require(table.rows() > 0, "{} has a header but no rows", data_input(call).name());
  Dataset data = make_dataset(first_columns(table, features),
                              roles_in(table, target, given_task(call) ? given_task(call) : task, place_of));
  data.sampled_from = reader.rows_read();
  require_varied_target(data);
  call.note(reader.description());
  note_target(call, data, task ? "the recipe" : nullptr);
  if (columns != Columns::for_model) return data;

  const auto needed = names_in(recipe != nullptr ? needed_columns(*recipe) : Schema{});
  leave_out_identifiers(call, data, left_out, [&](const std::string& name) {
    const std::size_t column = reader.index_of(name);
    return needed.contains(name) || reader.request(column).type || column == column_of(call, reader, "time");
  });
  if (recipe != nullptr) note_unsearched(call, data.table, *recipe);
  return data;
}

}  // namespace

Dataset read_dataset(Call& call) { return read_columns(call, Columns::all, nullptr); }

Dataset read_searched(Call& call, const Recipe& recipe) { return read_columns(call, Columns::of_recipe, &recipe); }

Dataset read_for_model(Call& call, const Recipe* recipe, Schema* left_out) {
  return read_columns(call, Columns::for_model, recipe, left_out);
}

}  // namespace winze::cli
