#pragma once

#include <functional>

#include "command.h"
#include "winze/data/dataset.h"

// The DATA argument as new data, read by stored types: its tables hold the schema's columns, conformed to it. Each
// function notes in a line how it read the file.
namespace winze::cli {

Table read_table(Call& call, const Schema& schema);

// For Common::scoring: with y in the classes of `target`, whose name --target may replace.
Dataset read_scored(Call& call, const Schema& schema, const TargetSpec& target);

// The same in bounded memory. No batch is empty.
void for_each_scored_batch(Call& call, const Schema& schema, const TargetSpec& target,
                           FunctionRef<void(const Dataset&)> use);

// Streams DATA to -o (standard output without it) in bounded memory: input columns as they were, then those that
// `compute` makes of each batch. The input columns are those of --keep in a command with Common::keep, else all.
// `compute` must give the same names and types each time, and may get no rows. Returns the number of rows.
// `known` is all that training saw: it helps to find the header, and keeps categories as text in Parquet.
// `before_commit` runs after the last row; if it throws, no file appears.
std::size_t write_computed(Call& call, const Schema& schema, FunctionRef<Table(const Table&)> compute,
                           const Schema& known = {}, std::function<void()> before_commit = {});

// Streams the named columns of DATA, as they were, to -o. After another reading it needs Common::reread.
std::size_t write_columns(Call& call, const std::vector<std::string>& names);

// A table of our own making, as CSV, TSV or Parquet by the path's extension.
void write_table(Call& call, const Table& table, const std::string& path);

}  // namespace winze::cli
