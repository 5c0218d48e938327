#pragma once

#include <optional>

#include "winze/data/table.h"

namespace winze {

enum class Task { classification, regression };

std::string_view task_name(Task task);

struct TargetSpec {
  std::string name;
  Task task = Task::regression;
  // The labels as text: numbers in order of value, words in byte order. `label_type` says what they were.
  std::vector<std::string> classes = {};
  ColumnType label_type = ColumnType::number;

  bool is_classification() const { return task == Task::classification; }
  // Values in a prediction: one, or a probability for each class.
  std::size_t outputs() const { return is_classification() ? classes.size() : 1; }
  // Values in a raw score: one, unless there are three classes or more.
  std::size_t scores() const { return classes.size() > 2 ? classes.size() : 1; }
  bool operator==(const TargetSpec&) const = default;
};

// What is learnt from. Every row has a target and a positive weight.
struct Dataset {
  Table table;
  TargetSpec target;
  std::vector<double> y;                   // the value, or an index into target.classes
  std::vector<double> weights = {};        // empty when all are 1
  std::vector<std::uint32_t> groups = {};  // empty, or the same number for rows that no fold may part
  std::vector<double> time = {};           // empty, or when each row happened
  Rows source_rows = {};                   // where rows were left out: each row's place in the user's table
  std::size_t rows_without_target = 0;
  std::size_t sampled_from = 0;  // where the user's table is a sample: the rows of the whole
  std::size_t source_size = 0;   // the rows of the user's table, with those left out

  std::size_t rows() const { return y.size(); }
  double weight(std::size_t row) const { return weights.empty() ? 1.0 : weights[row]; }
  double total_weight() const;
  double mean_weight() const { return total_weight() / static_cast<double>(rows()); }
  // The weight of each class's rows.
  std::vector<double> class_totals() const;
  Row source_row(std::size_t row) const { return source_rows.empty() ? static_cast<Row>(row) : source_rows[row]; }
  Dataset take(std::span<const Row> rows) const;
  // The same rows, described by other columns.
  Dataset with_table(Table other) const;
  Dataset without_columns() const { return with_table(Table({}, rows())); }
};

// The columns that say how to learn, each as long as the table.
struct Roles {
  Column target;
  std::optional<Task> task = {};  // inferred when absent
  std::optional<Column> weights = {};
  std::optional<Column> groups = {};
  std::optional<Column> time = {};
};

// Classification for words, booleans, two values, or a few repeated whole numbers; else regression.
Task infer_task(const Column& target);

// Leaves out rows with no target or zero weight. A constant target is accepted here; see `require_varied_target`.
Dataset make_dataset(const Table& features, const Roles& roles);

void require_varied_target(const Dataset& data);

// For scoring a fitted model: `data` with y in the classes of `known`. A label outside them is an error.
Dataset with_classes(Dataset data, const TargetSpec& known);

}  // namespace winze
