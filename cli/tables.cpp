#include "tables.h"

#include <algorithm>
#include <unordered_map>

#include "winze/base/text.h"
#include "winze/io/extend_table.h"
#include "winze/io/table_reader.h"
#include "winze/io/table_writer.h"

namespace winze::cli {
namespace {

bool has_group(const Call& call, unsigned group) { return (call.command().common & group) != 0; }

// A process runs one command, and standard input can be opened only once.
io::Input& data_input(const Call& call) {
  static io::Input input(call.argument(data_argument().name));
  if (has_group(call, Common::reread) && call.output()) input.make_rereadable();
  return input;
}

io::TableReader open_data(Call& call, const Schema& schema, std::vector<std::string> expected) {
  for (const ColumnSpec& spec : schema) expected.push_back(spec.name);
  return {data_input(call), io::with_stored_codes(call.options<io::ReadOptions>(), schema), expected, call.context()};
}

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

std::optional<std::size_t> column_of(const Call& call, const io::TableReader& reader, const std::string& flag) {
  const auto name = call.text(flag);
  return name ? std::optional(reader.index_of(*name)) : std::nullopt;
}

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

std::vector<io::ColumnRequest> feature_requests(const Call& call, const io::TableReader& reader, const Schema& known) {
  std::vector<bool> is_feature(reader.names().size(), true);
  for (const std::size_t column : reader.indices_of(call.list("drop"))) is_feature[column] = false;
  for (const char* role : {"target", "weights", "groups"}) {
    if (const auto column = column_of(call, reader, role)) is_feature[*column] = false;
  }
  std::unordered_map<std::size_t, io::ColumnRequest> stored;
  for (const io::ColumnRequest& request : reader.requests(known)) stored[request.column] = request;
  std::vector<io::ColumnRequest> requests;
  for (std::size_t column = 0; column < is_feature.size(); ++column) {
    if (is_feature[column]) requests.push_back(stored.contains(column) ? stored[column] : reader.request(column));
  }
  return requests;
}

void note_rows_without_target(Call& call, std::size_t rows, const std::string& target) {
  if (rows > 0) call.note(fmt::format("Left out {} with no value of \"{}\".", counted(rows, "row"), target));
}

Table first_columns(const Table& table, std::size_t count) {
  return Table({table.columns().begin(), table.columns().begin() + static_cast<std::ptrdiff_t>(count)}, table.rows());
}

// Where the weights, groups and times are in a table that was read.
using RolePlaces = std::map<std::string, std::size_t>;

io::ColumnRequest role_request(const io::TableReader& reader, const std::string& role, std::size_t column) {
  io::ColumnRequest request = reader.request(column);
  if (role != "time") request.type = role == "groups" ? ColumnType::category : ColumnType::number;
  return request;
}

Roles roles_in(const Table& table, std::size_t target, std::optional<Task> task, const RolePlaces& place_of) {
  const auto role = [&](const std::string& name) {
    return place_of.contains(name) ? std::optional(table[place_of.at(name)]) : std::nullopt;
  };
  return {table[target], task, role("weights"), role("groups"), role("time")};
}

// New data with its true values.
class ScoredData {
 public:
  ScoredData(Call& call, const Schema& schema, const TargetSpec& target)
      : call_(call),
        schema_(schema),
        target_(target),
        labels_{call.text("target").value_or(target.name), target.label_type},
        reader_(open_data(call, schema, {labels_.name})),
        requests_(reader_.requests(schema)) {
    if (labels_.is_category()) labels_.levels = target.classes;
    requests_.push_back({reader_.index_of(labels_.name), labels_.name, labels_.type, &labels_});
    for (const std::string role : {"weights", "groups", "time"}) {
      const auto column = column_of(call, reader_, role);
      if (!column) continue;
      place_of_[role] = requests_.size();
      requests_.push_back(role_request(reader_, role, *column));
    }
  }

  Dataset whole() {
    const Table table = reader_.read_all(requests_);
    auto data = dataset_of(table);
    finish(data.has_value());
    return std::move(*data);  // NOLINT(bugprone-unchecked-optional-access): `finish` has refused an empty one
  }

  void for_each_batch(FunctionRef<void(const Dataset&)> use) {
    bool any = false;
    reader_.for_each_block(requests_, {}, [&](const Table& table, const io::Block& /*cells*/) {
      const auto data = dataset_of(table);
      if (data) use(*data);
      any = any || data;
    });
    finish(any);
  }

 private:
  // Nothing where no row counts.
  std::optional<Dataset> dataset_of(const Table& table) {
    const Roles roles = roles_in(table, schema_.size(), target_.task, place_of_);
    bool any_counts = false;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const bool has_target = !std::isnan(roles.target[row]);
      rows_without_target_ += has_target ? 0 : 1;
      any_counts = any_counts || (has_target && (!roles.weights || (*roles.weights)[row] != 0));
    }
    if (!any_counts) return std::nullopt;
    return with_classes(make_dataset(conform(first_columns(table, schema_.size()), schema_), roles), target_);
  }

  void finish(bool any) {
    require(any, "no row has a value of target \"{}\"{}", labels_.name,
            call_.has("weights") ? " and a weight above 0" : "");
    call_.note(reader_.description());
    note_rows_without_target(call_, rows_without_target_, labels_.name);
  }

  Call& call_;
  const Schema& schema_;
  const TargetSpec& target_;
  ColumnSpec labels_;
  io::TableReader reader_;
  std::vector<io::ColumnRequest> requests_;
  RolePlaces place_of_;
  std::size_t rows_without_target_ = 0;
};

std::size_t write_extended(Call& call, const io::Extension& extension, FunctionRef<Table(const Table&)> compute) {
  const io::Extended done = io::extend_table(data_input(call), call.options<io::ReadOptions>(), extension, compute,
                                             call.output().value_or("-"), call.context());
  call.note(done.how_read);
  return done.rows;
}

}  // namespace

Dataset read_dataset(Call& call, const Schema& known, std::optional<Task> task) {
  if (const auto given = given_task(call)) task = given;
  const std::string target_name = call.argument("target");
  io::TableReader reader = open_data(call, known, {target_name});
  Requests requests(feature_requests(call, reader, known));
  const std::size_t features = requests.all().size();
  require(features > 0, "the table has no column to learn from, only the target");
  const std::size_t target = requests.add(reader.request(reader.index_of(target_name)));
  RolePlaces place_of;
  for (const std::string role : {"weights", "time", "groups"}) {
    const auto column = column_of(call, reader, role);
    if (!column) continue;
    place_of[role] = requests.add(role_request(reader, role, *column));
    require(place_of[role] != target, "--{} names the target", role);
  }

  const Table table = reader.read_all(requests.all(), sampling_of(call, column_of(call, reader, "groups")));
  require(table.rows() > 0, "{} has a header but no rows", data_input(call).name());
  Dataset data = make_dataset(first_columns(table, features), roles_in(table, target, task, place_of));
  require_varied_target(data);

  call.note(reader.description());
  note_rows_without_target(call, data.rows_without_target, data.target.name);
  for (const std::string& label : data.target.classes) {
    if (!io::is_missing_word(label)) continue;
    call.note(fmt::format("\"{0}\" counts as a class; if it means missing, use --missing={0}.", label));
  }
  if (!task) {
    call.note(fmt::format("The task is {}, judging by \"{}\"; --task overrides that.",
                          data.target.is_classification()
                              ? fmt::format("classification ({})", counted(data.target.classes.size(), "class"))
                              : "regression",
                          data.target.name));
  }
  return data;
}

Table read_table(Call& call, const Schema& schema) {
  io::TableReader reader = open_data(call, schema, {});
  Table table = conform(reader.read_all(reader.requests(schema)), schema);
  call.note(reader.description());
  return table;
}

Dataset read_scored(Call& call, const Schema& schema, const TargetSpec& target) {
  return ScoredData(call, schema, target).whole();
}

void for_each_scored_batch(Call& call, const Schema& schema, const TargetSpec& target,
                           FunctionRef<void(const Dataset&)> use) {
  ScoredData(call, schema, target).for_each_batch(use);
}

std::size_t write_computed(Call& call, const Schema& schema, FunctionRef<Table(const Table&)> compute,
                           const Schema& known) {
  const auto kept = has_group(call, Common::keep) ? std::optional(call.list("keep")) : std::nullopt;
  return write_extended(call, {schema, known, kept}, compute);
}

std::size_t write_columns(Call& call, const std::vector<std::string>& names) {
  return write_extended(call, {{}, {}, names}, [](const Table& /*batch*/) { return Table(); });
}

void write_table(Call& call, const Table& table, const std::string& path) {
  io::write_table(table, path, call.context());
}

}  // namespace winze::cli
