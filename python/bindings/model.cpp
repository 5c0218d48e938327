#include <nanobind/stl/tuple.h>

#include "bindings.h"
#include "winze/explain/impurity.h"
#include "winze/metrics/metric.h"
#include "winze/model/linear.h"
#include "winze/model/prototype.h"
#include "winze/pipeline/pipeline.h"
#include "winze/report/condition_text.h"
#include "winze/report/model_text.h"

// What can be asked of a fitted model. A question that its kind cannot answer is an AttributeError.
namespace winze::python {
namespace {

template <class Kind>
const Kind& as(const Model& model) {
  const auto* cast = dynamic_cast<const Kind*>(&inner_model(model));
  if (cast == nullptr) throw nb::attribute_error("a model of this kind has no such attribute");
  return *cast;
}

Array2 raw_scores(const Model& model, const Table& table, Jobs n_jobs) {
  const auto* linear = dynamic_cast<const LinearModel*>(&inner_model(model));
  const TreeEnsemble* trees = linear == nullptr ? &as<TreeEnsemble>(model) : nullptr;
  return to_numpy(run(n_jobs, [&](Context& context) {
    const Table rows = inner_table(model, table, context);
    return linear != nullptr ? linear->scores(rows, context) : trees->scores(rows, context);
  }));
}

std::vector<std::string> term_labels(const Model& model) {
  const std::vector<std::string> labels = column_labels(model);
  std::vector<std::string> terms;
  for (std::size_t j = 0; j < labels.size(); ++j) {
    const ColumnSpec& column = inner_model(model).schema()[j];
    if (!column.is_category()) terms.push_back(labels[j]);
    for (const std::string& level : column.levels) terms.push_back(labels[j] + "=" + level);
  }
  return terms;
}

// A row for each of `term_labels`.
Array2 linear_weights(const Model& model) {
  Matrix weights(0, model.target().scores());
  for (const LinearTerm& term : as<LinearModel>(model).terms()) {
    weights.values.insert(weights.values.end(), term.weights.values.begin(), term.weights.values.end());
    weights.rows += term.weights.rows;
  }
  return to_numpy(std::move(weights));
}

Array2 prototypes(const Model& model) {
  Matrix centres(model.target().outputs(), 0);
  for (std::size_t k = 0; k < centres.rows; ++k) {
    for (const PrototypeTerm& term : as<PrototypeModel>(model).terms()) {
      centres.values.insert(centres.values.end(), term.centres.row(k).begin(), term.centres.row(k).end());
    }
  }
  centres.columns = centres.values.size() / centres.rows;
  return to_numpy(std::move(centres));
}

Array1 distance_weights(const Model& model) {
  std::vector<double> weights;
  for (const PrototypeTerm& term : as<PrototypeModel>(model).terms()) weights.push_back(term.weight);
  return to_numpy(std::move(weights));
}

// The condition, the class, the cover and the precision of each rule.
std::vector<std::tuple<std::string, std::size_t, double, double>> rules(const Model& model) {
  const auto& list = as<DecisionList>(model);
  const std::vector<std::string> labels = column_labels(model);
  std::vector<std::tuple<std::string, std::size_t, double, double>> described;
  for (const Rule& rule : list.rules()) {
    described.emplace_back(rule_text(rule, list.schema(), labels), predicted_class(rule.probabilities), rule.cover,
                           rule.precision);
  }
  return described;
}

// Of the first tree.
RowArray leaf_depths(const Model& model) {
  const std::vector<Node>& nodes = as<TreeEnsemble>(model).trees().at(0).nodes;
  Rows depths(nodes.size());
  Rows of_leaves;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf()) {
      of_leaves.push_back(depths[i]);
    } else {
      depths[nodes[i].left] = depths[nodes[i].right] = depths[i] + 1;
    }
  }
  return to_numpy(std::move(of_leaves));
}

void bind(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def_prop_ro("target", &Model::target)
      .def_prop_ro("schema", [](const Model& model) { return model.schema(); })
      .def_prop_ro("recipe",
                   [](const Model& model) {
                     const auto* pipeline = dynamic_cast<const Pipeline*>(&model);
                     return pipeline != nullptr ? std::optional(*pipeline->recipe()) : std::nullopt;
                   })
      .def(
          "predict",
          [](const Model& model, const Table& table, Jobs n_jobs) {
            return to_numpy(run(n_jobs, [&](Context& context) { return model.predict(table, context); }));
          },
          "table"_a, "n_jobs"_a)
      .def("scores", &raw_scores, "table"_a, "n_jobs"_a)
      .def(
          "text",
          [](const Model& model, const Settings& settings) {
            return model_text(model, make_options<ShowOptions>(settings));
          },
          "settings"_a)
      .def(
          "graphviz",
          [](const Model& model, const Settings& settings) {
            return model_graphviz(model, make_options<ShowOptions>(settings));
          },
          "settings"_a)
      .def("column_labels", &column_labels)
      .def("term_labels", &term_labels)
      .def("importances",
           [](const Model& model) { return to_numpy(impurity_importance(as<TreeEnsemble>(model)).values); })
      .def("leaf_depths", &leaf_depths)
      .def("rules", &rules)
      .def("linear_weights", &linear_weights)
      .def("intercepts", [](const Model& model) { return to_numpy(as<LinearModel>(model).intercepts()); })
      .def("prototypes", &prototypes)
      .def("distance_weights", &distance_weights);
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
