#include "bindings.h"
#include "winze/base/text.h"
#include "winze/data/calendar.h"
#include "winze/data/numbers_as_text.h"

namespace winze::python {
namespace {

using Vector = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;
using Grid = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using Codes = nb::ndarray<const std::int32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Specs of number columns, made once so that each later array only has to point at them.
struct NumberSpecs {
  explicit NumberSpecs(std::vector<std::string> names) {
    for (std::string& name : names) specs.push_back(std::make_shared<const ColumnSpec>(ColumnSpec{std::move(name)}));
  }

  // x0, x1, ...
  explicit NumberSpecs(std::size_t count) {
    const auto all = std::make_shared<Schema>(count);
    specs.reserve(count);
    for (ColumnSpec& spec : *all) {
      spec.name = 'x' + std::to_string(specs.size());
      specs.emplace_back(all, &spec);
    }
  }

  std::vector<std::shared_ptr<const ColumnSpec>> specs;
};

// Of the first column. The view keeps the array alive.
template <class Array>
ColumnView view_of(const Array& array) {
  const bool is_float = array.dtype() == nb::dtype<float>();
  require(is_float || array.dtype() == nb::dtype<double>(), "an array must hold float32 or float64 values");
  return {array.data(), array.shape(0), array.stride(0), is_float, std::make_shared<const Array>(array)};
}

Table table_from_array(const Grid& array, const NumberSpecs& numbers) {
  require(array.shape(1) == numbers.specs.size(), "the array has {} columns and {} names", array.shape(1),
          numbers.specs.size());
  ColumnView view = view_of(array);
  const std::ptrdiff_t step = array.stride(1) * static_cast<std::ptrdiff_t>(array.itemsize());
  std::vector<Column> columns;
  columns.reserve(numbers.specs.size());
  for (const auto& spec : numbers.specs) {
    columns.emplace_back(spec, view);
    view.first = static_cast<const char*>(view.first) + step;
  }
  return Table(std::move(columns), array.shape(0));
}

Matrix values_of(const Table& table) {
  Matrix values(table.rows(), table.width());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t j = 0; j < table.width(); ++j) values(row, j) = table[j][row];
  }
  return values;
}

// For each class, the first row of the user's table that has it.
Rows class_rows(const Dataset& data) {
  Rows rows(data.target.classes.size());
  for (std::size_t row = rows.empty() ? 0 : data.rows(); row-- > 0;) {
    rows[static_cast<std::size_t>(data.y[row])] = data.source_row(row);
  }
  return rows;
}

void bind_columns(nb::module_& module) {
  nb::enum_<ColumnType>(module, "ColumnType")
      .value("number", ColumnType::number)
      .value("boolean", ColumnType::boolean)
      .value("category", ColumnType::category)
      .value("date", ColumnType::date);
  nb::class_<ColumnSpec>(module, "ColumnSpec")
      .def_ro("name", &ColumnSpec::name)
      .def_ro("type", &ColumnSpec::type)
      .def_ro("levels", &ColumnSpec::levels);
  nb::class_<Column>(module, "Column")
      .def_static(
          "view",
          [](std::string name, const Vector& values, ColumnType type) {
            require(type != ColumnType::category, "a category needs levels");
            return Column(std::make_shared<const ColumnSpec>(ColumnSpec{std::move(name), type}), view_of(values));
          },
          "name"_a, "values"_a, "type"_a)
      .def_static(
          "category",
          [](std::string name, const Codes& codes, const std::vector<std::string>& texts) {
            return Column::category(std::move(name), {codes.data(), codes.size()}, texts);
          },
          "name"_a, "codes"_a, "texts"_a)
      .def_prop_ro("name", &Column::name)
      .def_prop_ro("type", &Column::type)
      .def_prop_ro("levels", [](const Column& column) { return column.spec().levels; })
      .def("__len__", &Column::size)
      .def("values", [](const Column& column) { return to_numpy(column.to_vector()); });
  nb::class_<NumberSpecs>(module, "NumberSpecs")
      .def(nb::init<std::vector<std::string>>(), "names"_a)
      .def(nb::init<std::size_t>(), "count"_a);
  nb::class_<Table>(module, "Table")
      .def(nb::init<std::vector<Column>, std::optional<std::size_t>>(), "columns"_a, "rows"_a = nb::none())
      .def_static("view", &table_from_array, "array"_a, "specs"_a)
      .def_prop_ro("rows", &Table::rows)
      .def_prop_ro("width", &Table::width)
      .def_prop_ro("names", &Table::names)
      .def("columns", [](const Table& table) { return table.columns(); })
      .def("beside", &Table::beside, "more"_a)
      .def("values", [](const Table& table) { return to_numpy(values_of(table)); });
  module.def("number_text", &number_text, "value"_a);
  module.def("iso_date", &iso_date, "seconds"_a);
  module.def(
      "suggestion",
      [](const std::string& typed, const std::vector<std::string>& known) { return suggestion(typed, known); },
      "typed"_a, "known"_a);
}

void bind_dataset(nb::module_& module) {
  nb::class_<TargetSpec>(module, "TargetSpec")
      .def_ro("name", &TargetSpec::name)
      .def_ro("classes", &TargetSpec::classes)
      .def_ro("label_type", &TargetSpec::label_type)
      .def_prop_ro("is_classification", &TargetSpec::is_classification);
  nb::class_<Dataset>(module, "Dataset")
      .def(
          "__init__",
          [](Dataset* self, const Table& table, const Column& target, std::optional<bool> classification,
             const std::optional<Column>& weights, const std::optional<Column>& groups,
             const std::optional<Column>& time) {
            std::optional<Task> task;
            if (classification) task = *classification ? Task::classification : Task::regression;
            new (self) Dataset(make_dataset(table, {target, task, weights, groups, time}));
          },
          "table"_a, "target"_a, "classification"_a, "weights"_a, "groups"_a, "time"_a)
      .def_ro("table", &Dataset::table)
      .def_ro("target", &Dataset::target)
      .def_ro("rows_without_target", &Dataset::rows_without_target)
      .def_rw("sampled_from", &Dataset::sampled_from)
      .def_prop_ro("rows", &Dataset::rows)
      .def("y", [](const Dataset& data) { return to_numpy(data.y); })
      .def("weights", [](const Dataset& data) { return to_numpy(data.weights); })
      .def("source_rows",
           [](const Dataset& data) {
             return to_numpy(data.source_rows.empty() ? all_rows(data.rows()) : data.source_rows);
           })
      .def("numbers_as_text", [](const Dataset& data) { return numbers_as_text(data.table); })
      .def("class_rows", [](const Dataset& data) { return to_numpy(class_rows(data)); });
}

void bind(nb::module_& module) {
  bind_columns(module);
  bind_dataset(module);
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
