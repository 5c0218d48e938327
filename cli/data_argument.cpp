#include "data_argument.h"

#include "winze/base/text.h"

namespace winze::cli {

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

std::optional<std::size_t> column_of(const Call& call, const io::TableReader& reader, const std::string& flag) {
  const auto name = call.text(flag);
  return name ? std::optional(reader.index_of(*name)) : std::nullopt;
}

void note_rows_without_target(Call& call, std::size_t rows, const std::string& target) {
  if (rows > 0) call.note(fmt::format("Left out {} with no value of \"{}\".", counted(rows, "row"), target));
}

Table first_columns(const Table& table, std::size_t count) {
  return Table({table.columns().begin(), table.columns().begin() + static_cast<std::ptrdiff_t>(count)}, table.rows());
}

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

}  // namespace winze::cli
