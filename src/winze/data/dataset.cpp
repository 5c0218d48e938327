#include "winze/data/dataset.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_set>

#include "winze/base/key_index.h"
#include "winze/base/limits.h"
#include "winze/base/statistics.h"
#include "winze/base/take.h"
#include "winze/base/text.h"

namespace winze {
namespace {

// An empty list, which stands for a default, stays empty.
template <class Value>
std::vector<Value> taken(const std::vector<Value>& values, std::span<const Row> rows) {
  return values.empty() ? values : items_at(values, rows);
}

std::vector<double> copy_of(const Column& column, std::size_t rows, std::string_view role) {
  require(column.size() == rows, "the {} has {} rows; the table has {}", role, column.size(), rows);
  return column.to_vector();
}

std::vector<double> read_weights(const Column& column, std::size_t rows) {
  require(!column.is_category(), "the weights in \"{}\" must be numbers", column.name());
  std::vector<double> weights = copy_of(column, rows, "weight column");
  for (std::size_t row = 0; row < rows; ++row) {
    require(weights[row] >= 0, "weights must be finite and not negative; row {} has {}", row + 1, weights[row]);
  }
  require(rows == 0 || *std::max_element(weights.begin(), weights.end()) > 0, "all weights are zero");
  return weights;
}

// Rows with no group share one: they may well be the same customer.
std::vector<std::uint32_t> number_groups(const std::vector<double>& values) {
  std::vector<std::uint64_t> keys(values.size());
  std::transform(values.begin(), values.end(), keys.begin(), key_bits);
  return number_keys(keys).numbers;
}

void number_classes(Dataset& data, const ColumnSpec& labels) {
  std::map<double, double> class_of;
  for (const double label : data.y) {
    class_of.try_emplace(label);
    require(class_of.size() <= limits::classes,
            "target \"{}\" has more than {} classes, which is the limit; is the task regression?", labels.name,
            limits::classes);
  }
  for (auto& [label, index] : class_of) {
    index = static_cast<double>(data.target.classes.size());
    data.target.classes.push_back(value_text(labels, label));
  }
  for (double& label : data.y) label = class_of.find(label)->second;
}

Column as_numbers(const Column& target) {
  for (const std::string& level : target.spec().levels) {
    require(parse_number(level).has_value(), R"(target "{}" holds text such as "{}", so the task cannot be regression)",
            target.name(), level);
  }
  return target.is_category() ? conform(Table({target}), {{target.name()}})[0] : target;
}

void require_unique_names(const Table& table) {
  KeyIndex index(table.width());
  for (std::size_t j = 0; j < table.width(); ++j) {
    const std::string& name = table[j].name();
    const auto is_name = [&](std::uint32_t earlier) { return table[earlier].name() == name; };
    require(index.insert(std::hash<std::string>{}(name), is_name) == j, "two columns are named \"{}\"", name);
  }
}

}  // namespace

std::string_view task_name(Task task) { return task == Task::classification ? "classification" : "regression"; }

double Dataset::total_weight() const {
  return weights.empty() ? static_cast<double>(rows()) : std::accumulate(weights.begin(), weights.end(), 0.0);
}

std::vector<double> Dataset::class_totals() const {
  std::vector<double> totals(target.classes.size());
  for (std::size_t row = 0; row < rows(); ++row) totals[static_cast<std::size_t>(y[row])] += weight(row);
  return totals;
}

Dataset Dataset::take(std::span<const Row> rows) const {
  return {table.take(rows),
          target,
          taken(y, rows),
          taken(weights, rows),
          taken(groups, rows),
          taken(time, rows),
          source_rows.empty() ? Rows(rows.begin(), rows.end()) : taken(source_rows, rows),
          rows_without_target,
          sampled_from,
          source_size};
}

Dataset Dataset::with_table(Table other) const {
  return {std::move(other),    target,       y,          weights, groups, time, source_rows,
          rows_without_target, sampled_from, source_size};
}

Task infer_task(const Column& target) {
  constexpr std::size_t most_classes = 20;
  constexpr std::size_t rows_per_class = 5;
  if (target.is_category() || target.type() == ColumnType::boolean) return Task::classification;
  std::unordered_set<double> distinct;
  bool whole = true;
  for (std::size_t row = 0; row < target.size() && distinct.size() <= most_classes; ++row) {
    if (std::isnan(target[row])) continue;
    distinct.insert(target[row]);
    whole = whole && target[row] == std::floor(target[row]);
  }
  const bool few = whole && distinct.size() <= std::min(most_classes, target.size() / rows_per_class);
  return few || distinct.size() <= 2 ? Task::classification : Task::regression;
}

Dataset make_dataset(const Table& features, const Roles& roles) {
  const std::size_t rows = features.rows();
  require_unique_names(features);
  const Task task = roles.task ? *roles.task : infer_task(roles.target);
  const Column target = task == Task::regression ? as_numbers(roles.target) : roles.target;

  Dataset data{features, {target.name(), task, {}, target.type()}, copy_of(target, rows, "target")};
  data.source_size = rows;
  if (roles.weights) data.weights = read_weights(*roles.weights, rows);
  if (roles.groups) data.groups = number_groups(copy_of(*roles.groups, rows, "group column"));
  if (roles.time) {
    require(!roles.time->is_category(), "the times in \"{}\" must be dates or numbers", roles.time->name());
    data.time = copy_of(*roles.time, rows, "time column");
  }

  Rows kept;
  kept.reserve(rows);
  for (Row row = 0; row < rows; ++row) {
    if (std::isnan(data.y[row])) {
      ++data.rows_without_target;
    } else if (data.weight(row) > 0) {
      if (roles.time && std::isnan(data.time[row])) fail("row {} has no time in \"{}\"", row + 1, roles.time->name());
      kept.push_back(row);
    }
  }
  require(!kept.empty(), "no row has a value of target \"{}\"", target.name());
  if (kept.size() < rows) data = data.take(kept);
  if (std::all_of(data.weights.begin(), data.weights.end(), [](double weight) { return weight == 1; })) {
    data.weights.clear();
  }
  if (task == Task::classification) number_classes(data, target.spec());
  return data;
}

void require_varied_target(const Dataset& data) {
  if (varies(data.y)) return;
  const bool classes = data.target.is_classification();
  fail("target \"{}\" is constant: {} of {} \"{}\", so there is nothing to learn", data.target.name,
       counted(data.rows(), "sample"), classes ? "one class," : "the value",
       classes ? data.target.classes[static_cast<std::size_t>(data.y.front())] : number_text(data.y.front()));
}

Dataset with_classes(Dataset data, const TargetSpec& known) {
  require(data.target.task == known.task, "the model and the data are for different tasks");
  std::vector<double> index_of;
  for (const std::string& label : data.target.classes) {
    const auto found = std::find(known.classes.begin(), known.classes.end(), label);
    require(found != known.classes.end(), R"(target "{}" has the label "{}", which the model never saw)",
            data.target.name, label);
    index_of.push_back(static_cast<double>(found - known.classes.begin()));
  }
  if (known.is_classification()) {
    for (double& label : data.y) label = index_of[static_cast<std::size_t>(label)];
  }
  data.target = known;
  return data;
}

}  // namespace winze
