#pragma once

#include "command.h"
#include "winze/data/dataset.h"
#include "winze/io/table_reader.h"

// What the readers of training data and of new data share.
namespace winze::cli {

bool has_group(const Call& call, unsigned group);

io::Input& data_input(const Call& call);

// The names of `schema` and `expected` help to find the header, and the schema's missing values apply.
io::TableReader open_data(Call& call, const Schema& schema, std::vector<std::string> expected);

// The file's column that a flag names, if it was typed.
std::optional<std::size_t> column_of(const Call& call, const io::TableReader& reader, const std::string& flag);

// Where the weights, groups and times are in a table that was read.
using RolePlaces = std::map<std::string, std::size_t>;

io::ColumnRequest role_request(const io::TableReader& reader, const std::string& role, std::size_t column);

Roles roles_in(const Table& table, std::size_t target, std::optional<Task> task, const RolePlaces& place_of);

Table first_columns(const Table& table, std::size_t count);

void note_rows_without_target(Call& call, std::size_t rows, const std::string& target);

}  // namespace winze::cli
