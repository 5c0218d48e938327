#include "winze/discover/discover.h"

#include "bindings.h"
#include "pickled.h"
#include "winze/discover/edit.h"
#include "winze/format/recipe_file.h"
#include "winze/report/recipe_text.h"

namespace winze::python {
namespace {

using Runner = nb::typed<nb::callable, std::vector<nb::bytes>(nb::bytes, std::size_t)>;
using Output = nb::ndarray<double, nb::ndim<2>, nb::f_contig, nb::device::cpu>;

Recipe discover_recipe(const Dataset& data, const Settings& settings, Jobs n_jobs,
                       const std::optional<Runner>& runner) {
  const auto options = make_options<DiscoveryOptions>(settings);
  ScreenRunner spread;
  if (runner) {
    spread = [&call = *runner](const std::string& job, std::size_t blocks) {
      const nb::gil_scoped_acquire gil;
      std::vector<std::string> results;
      for (const nb::bytes& result :
           nb::cast<std::vector<nb::bytes>>(call(nb::bytes(job.data(), job.size()), blocks))) {
        results.emplace_back(result.c_str(), result.size());
      }
      return results;
    };
  }
  return run(n_jobs, [&](Context& context) { return discover(data, options, context, spread); });
}

std::vector<nb::bytes> screen_blocks(const nb::bytes& job, const std::vector<std::size_t>& blocks, Jobs n_jobs) {
  const std::string_view bytes(job.c_str(), job.size());
  std::vector<nb::bytes> results;
  for (const std::string& result :
       run(n_jobs, [&](Context& context) { return run_screen_blocks(bytes, blocks, context); })) {
    results.emplace_back(result.data(), result.size());
  }
  return results;
}

void compute_into(const Recipe& recipe, const Table& table, const Output& out, Jobs n_jobs) {
  require(out.shape(0) == table.rows() && out.shape(1) == recipe.features.size(), "the output has the wrong shape");
  std::vector<double*> columns;
  for (std::size_t k = 0; k < out.shape(1); ++k) columns.push_back(out.data() + k * out.shape(0));
  run_released(n_jobs, [&](Context& context) { compute_features(recipe, table, columns, context); });
}

Recipe with_formula(const Recipe& recipe, const std::string& text, const Dataset& data, const Settings& settings,
                    Jobs n_jobs) {
  const auto options = make_options<DiscoveryOptions>(settings);
  return run(n_jobs, [&](Context& context) { return add_formula(recipe, text, data, options, context); });
}

void bind(nb::module_& module) {
  declare_options("Discovery", "Discovery", describe_options<DiscoveryOptions>());
  nb::class_<Recipe>(module, "Recipe")
      .def_ro("schema", &Recipe::schema)
      .def_ro("target", &Recipe::target)
      .def_prop_ro("for_model",
                   [](const Recipe& recipe) { return model_of(recipe) == ForModel::linear ? "linear" : "trees"; })
      .def("needed_columns", &needed_columns)
      .def("compute_into", &compute_into, "table"_a, "out"_a.noconvert(), "n_jobs"_a)
      .def("with_formula", &with_formula, "text"_a, "data"_a, "settings"_a, "n_jobs"_a)
      .def(
          "without",
          [](const Recipe& recipe, const std::vector<std::string>& which) { return remove_features(recipe, which); },
          "which"_a)
      .def(
          "with_note",
          [](Recipe recipe, const std::string& note) {
            recipe.notes.push_back(note);
            return recipe;
          },
          "note"_a)
      .def("text", [](const Recipe& recipe) { return recipe_text(recipe); })
      .def("summary_json", &recipe_summary_json)
      .def("to_json", &recipe_to_json)
      .def("__getstate__", &pickle<Recipe, recipe_document>)
      .def("__setstate__", &unpickle<Recipe, recipe_from_file>);
  module.def("discover", &discover_recipe, "data"_a, "settings"_a, "n_jobs"_a, "runner"_a = nb::none());
  module.def("screen_blocks", &screen_blocks, "job"_a, "blocks"_a, "n_jobs"_a);
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
