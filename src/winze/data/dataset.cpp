#include "winze/data/dataset.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "winze/base/limits.h"
#include "winze/base/text.h"

namespace winze {
namespace {

template <class Value>
std::vector<Value> taken(const std::vector<Value>& values, std::span<const Row> rows) {
  std::vector<Value> out(values.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = values[rows[i]];
  return out;
}

std::vector<double> copy_of(const Column& column, std::size_t rows, std::string_view role) {
  require(column.size() == rows, "the {} has {} rows; the table has {}", role, column.size(), rows);
  std::vector<double> values(rows);
  column.read(0, values);
  return values;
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
  std::unordered_map<double, std::uint32_t> number_of;
  std::vector<std::uint32_t> groups;
  for (const double value : values) {
    const double key = std::isnan(value) ? std::numeric_limits<double>::infinity() : value;
    groups.push_back(number_of.try_emplace(key, static_cast<std::uint32_t>(number_of.size())).first->second);
  }
  return groups;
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
  // A node for each name would cost more than some scores of a wide table do.
  std::vector<const Column*> slots(std::bit_ceil(table.width() * 3 / 2 + 1));
  for (const Column& column : table.columns()) {
    std::size_t slot = std::hash<std::string>{}(column.name()) & (slots.size() - 1);
    for (; slots[slot] != nullptr; slot = (slot + 1) & (slots.size() - 1)) {
      require(slots[slot]->name() != column.name(), "two columns are named \"{}\"", column.name());
    }
    slots[slot] = &column;
  }
}

}  // namespace

double Dataset::total_weight() const {
  return weights.empty() ? static_cast<double>(rows()) : std::accumulate(weights.begin(), weights.end(), 0.0);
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
          sampled_from};
}

Dataset Dataset::with_table(Table other) const {
  return {std::move(other), target, y, weights, groups, time, source_rows, rows_without_target, sampled_from};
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
  if (std::any_of(data.y.begin(), data.y.end(), [&](double value) { return value != data.y.front(); })) return;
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
