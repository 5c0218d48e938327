#include <nanobind/stl/pair.h>

#include <algorithm>
#include <iterator>

#include "bindings.h"
#include "winze/report/explain_page.h"
#include "winze/report/explain_text.h"

namespace winze::python {
namespace {

using Groups = std::vector<std::pair<std::string, std::vector<std::string>>>;

// A Python function from a Table to checked predictions. Run it with one thread, so that it is called on the caller's.
class PythonModel final : public Model {
 public:
  PythonModel(Schema schema, TargetSpec target, nb::callable function)
      : Model(std::move(schema), std::move(target)), function_(std::move(function)) {}

  ~PythonModel() override {
    const nb::gil_scoped_acquire gil;
    function_.reset();
  }

  Matrix predict_conformed(const Table& table, Context& /*context*/) const override {
    const nb::gil_scoped_acquire gil;
    return checked_predictions(nb::cast<Predictions>(function_(Table(table))), table.rows(), target().outputs());
  }

 private:
  nb::object function_;
};

// The first table's columns, with every level that any of the tables has.
Schema joint_schema(const std::vector<Table>& tables) {
  Schema schema = tables.at(0).schema();
  for (ColumnSpec& spec : schema) {
    for (std::size_t t = 1; t < tables.size() && spec.is_category(); ++t) {
      const Column other = tables[t][tables[t].index_of(spec.name)].as_category();
      spec.levels = joint_levels(spec, other.spec());
    }
  }
  return schema;
}

Trained python_model(const std::vector<Table>& tables, std::string target, std::vector<std::string> classes,
                     nb::callable function) {
  const Task task = classes.empty() ? Task::regression : Task::classification;
  return {std::make_shared<PythonModel>(joint_schema(tables), TargetSpec{std::move(target), task, std::move(classes)},
                                        std::move(function))};
}

std::vector<ColumnGroup> column_groups(const Groups& groups) {
  std::vector<ColumnGroup> converted;
  for (const auto& [name, columns] : groups) converted.push_back({name, columns});
  return converted;
}

void add_lime_fields(nb::dict& fields, const Lime& lime) {
  Matrix weights(lime.rows.size(), lime.names.size());
  Matrix figures(5, lime.rows.size());
  std::vector<std::vector<std::pair<std::string, double>>> terms(lime.rows.size());
  for (std::size_t row = 0; row < lime.rows.size(); ++row) {
    const LimeExplanation& own = lime.rows[row];
    const double values[] = {static_cast<double>(own.output), own.prediction, own.intercept, own.local_prediction,
                             own.score};
    for (std::size_t i = 0; i < figures.rows; ++i) figures(i, row) = values[i];
    for (const LimeTerm& term : own.terms) {
      weights(row, term.part) = term.weight;
      terms[row].emplace_back(lime.description(term), term.weight);
    }
  }
  fields["names"] = lime.names;
  fields["weights"] = to_numpy(std::move(weights));
  fields["figures"] = to_numpy(std::move(figures));
  fields["terms"] = terms;
}

// What one view holds, as plain Python values. SHAP values are not copied.
nb::typed<nb::dict, std::string, nb::any> fields_of(nb::pointer_and_handle<Explanation> self, std::size_t index) {
  nb::dict fields;
  fields["classes"] = self.p->target.classes;
  if (const auto& values = self.p->row_values) {
    fields["values"] = to_numpy(values->values);
    fields["suspects"] = to_numpy(values->suspects);
    return fields;
  }
  ExplanationView& view = self.p->views.at(index);
  if (view.lime) {
    add_lime_fields(fields, *view.lime);
  } else if (view.shap) {
    Matrix& values = view.shap->values;
    fields["names"] = view.shap->names;
    fields["values"] = Array2(values.values.data(), {values.rows, values.columns}, self.h);
    fields["base"] = to_numpy(view.shap->base);
    fields["inputs"] = Table(view.inputs);
  } else {
    fields["names"] = view.importance.names;
    fields["measure"] = view.importance.measure;
    fields["values"] = to_numpy(view.importance.values);
    fields["low"] = to_numpy(view.importance.low);
    fields["high"] = to_numpy(view.importance.high);
    fields["repeats"] = to_numpy(view.importance.repeats);
  }
  return fields;
}

Explanation permutation(const Trained& trained, const Dataset& data, const Settings& settings, const Groups& groups,
                        Jobs n_jobs) {
  const auto options = make_options<PermutationOptions>(settings);
  return run(n_jobs, [&](Context& context) {
    return explain_by_permutation(trained, with_classes(data, trained.model->target()), options, context,
                                  column_groups(groups));
  });
}

Explanation impurity(const Trained& trained, const Dataset& data, const Settings& settings, Jobs n_jobs) {
  const std::uint64_t seed = make_options<Seeded>(settings).seed;
  return run(n_jobs, [&](Context& context) {
    return explain_by_impurity(trained, with_classes(data, trained.model->target()), seed, context);
  });
}

Explanation local(const Trained& trained, const Table& background, const Table& rows, const Settings& settings,
                  const Groups& groups, Jobs n_jobs) {
  const auto options = make_options<LimeOptions>(settings);
  return run(n_jobs, [&](Context& context) {
    return explain_by_lime(*trained.model, background, rows, options, context, column_groups(groups));
  });
}

Explanation own_row_values(const Plan& plan, const Dataset& data, const Settings& settings, Jobs n_jobs) {
  const auto options = make_options<RowValueOptions>(settings);
  return run(n_jobs, [&](Context& context) { return explain_row_values(plan, data, options, context); });
}

Explanation python_row_values(const nb::callable& fit, const Dataset& data, const Settings& settings) {
  const auto options = make_options<RowValueOptions>(settings);
  const Learner learner = [&](const Dataset& bag, std::uint64_t seed, Context& /*context*/) {
    const nb::gil_scoped_acquire gil;
    return nb::cast<Trained>(fit(Dataset(bag), seed)).model;
  };
  return run(1, [&](Context& context) { return explain_row_values(learner, data, options, context); });
}

void bind(nb::module_& module) {
  declare_options("Permutation", "Permutation importance", describe_options<PermutationOptions>());
  declare_options("Lime", "LIME", describe_options<LimeOptions>());
  declare_options("RowValue", "Row values", describe_options<RowValueOptions>());
  nb::class_<Explanation>(module, "Explanation")
      .def_ro("notes", &Explanation::notes)
      .def_rw("row_numbers", &Explanation::row_numbers)
      .def_prop_ro("views", [](const Explanation& explanation) { return explanation.views.size(); })
      .def("fields", &fields_of, "view"_a)
      .def("text", &explanation_text)
      .def("page", &explain_page);
  nb::class_<ShapExplainer>(module, "ShapExplainer")
      .def(
          "__init__",
          [](ShapExplainer* self, const Trained& trained, Jobs n_jobs) {
            run_released(n_jobs, [&](Context& context) { new (self) ShapExplainer(trained.model, context); });
          },
          "trained"_a, "n_jobs"_a)
      .def(
          "explain",
          [](const ShapExplainer& explainer, const Table& rows, Jobs n_jobs) {
            return run(n_jobs, [&](Context& context) { return explainer.explain(rows, context); });
          },
          "rows"_a, "n_jobs"_a);
  module.def("python_model", &python_model, "tables"_a, "target"_a, "classes"_a, "function"_a);
  module.def("permutation_importance", &permutation, "trained"_a, "data"_a, "settings"_a, "groups"_a, "n_jobs"_a);
  module.def("impurity_importance", &impurity, "trained"_a, "data"_a, "settings"_a, "n_jobs"_a);
  module.def(
      "classic_impurity_importance", [](const Trained& trained) { return explain_by_classic_impurity(*trained.model); },
      "trained"_a);
  module.def("lime", &local, "trained"_a, "background"_a, "rows"_a, "settings"_a, "groups"_a, "n_jobs"_a);
  module.def("settled_plan", &settled_plan, "trained"_a);
  module.def("row_values", &own_row_values, "plan"_a, "data"_a, "settings"_a, "n_jobs"_a);
  module.def("python_row_values", &python_row_values, "fit"_a, "data"_a, "settings"_a);
  module.def(
      "take_rows", [](const Table& table, const Rows& rows) { return table.take(rows); }, "table"_a, "rows"_a);
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
