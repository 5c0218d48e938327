#include "tables.h"

#include "data_argument.h"
#include "winze/io/extend_table.h"
#include "winze/io/table_writer.h"

namespace winze::cli {
namespace {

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
    reader_.for_each_block(requests_, {}, 0, [&](const Table& table, const io::Block& /*cells*/) {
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
                           const Schema& known, std::function<void()> before_commit) {
  const auto kept = has_group(call, Common::keep) ? std::optional(call.list("keep")) : std::nullopt;
  return write_extended(call, {schema, known, kept, std::move(before_commit)}, compute);
}

std::size_t write_columns(Call& call, const std::vector<std::string>& names) {
  return write_extended(call, {{}, {}, names}, [](const Table& /*batch*/) { return Table(); });
}

void write_table(Call& call, const Table& table, const std::string& path) {
  io::write_table(table, path, call.context());
}

}  // namespace winze::cli
