#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>

#include "bindings.h"
#include "winze/report/ranking_text.h"

namespace winze::python {
namespace {

// Takes the columns, the training rows and the test rows.
using FitAndPredict = std::function<Predictions(std::vector<std::size_t>, RowArray, RowArray)>;

using Splits = std::vector<std::pair<Rows, Rows>>;

template <class Options>
Options options_from(const Settings& settings, const Splits& splits) {
  auto options = make_options<Options>(settings);
  for (const auto& [train, test] : splits) options.folds.push_back({train, test});
  return options;
}

Selection select_with(const Dataset& data, const Settings& settings, const Splits& splits,
                      const Settings& learner_settings, const std::optional<FitAndPredict>& estimator, Jobs n_jobs) {
  auto options = options_from<SelectOptions>(settings, splits);
  options.learner_settings = learner_settings;
  if (!estimator) return run(n_jobs, [&](Context& context) { return select_columns(data, options, context); });
  const FoldPredictor predictor = [&, &call = *estimator](std::span<const std::size_t> columns, const Fold& fold,
                                                          Context& /*context*/) {
    const nb::gil_scoped_acquire gil;
    const Predictions given = call({columns.begin(), columns.end()}, to_numpy(fold.train), to_numpy(fold.test));
    return checked_predictions(given, fold.test.size(), data.target.outputs());
  };
  // Someone else's estimator may not be safe on several threads, and has its own n_jobs.
  return run(1, [&](Context& context) { return select_columns(data, options, context, predictor); });
}

template <class Owner>
auto as_array(std::vector<double> Owner::*member) {
  return [member](const Owner& owner) { return to_numpy(owner.*member); };
}

std::vector<CrossEntropies> cross_entropies(const Dataset& data, const Settings& settings, bool joint, Jobs n_jobs) {
  const auto options = make_options<RankOptions>(settings);
  require(!joint || options.density == Density::gaussian, "a set of columns has only a gaussian density");
  return run(n_jobs, [&](Context& context) {
    if (joint) return std::vector{joint_cross_entropies(data, context)};
    std::vector<CrossEntropies> each(data.table.width());
    column_cross_entropies(Outcome(data, {options.bins, options.discrete_features}), options.density, context,
                           [&](std::size_t j, const CrossEntropies& found) { each[j] = found; });
    return each;
  });
}

void bind_results(nb::module_& module) {
  nb::class_<LassoPath>(module, "LassoPath")
      .def_ro("names", &LassoPath::names)
      .def_ro("terms", &LassoPath::terms)
      .def_ro("scores", &LassoPath::scores)
      .def_ro("entry_order", &LassoPath::entry_order)
      .def("alphas", as_array(&LassoPath::alphas))
      .def("losses", as_array(&LassoPath::losses))
      .def("entry_alphas", as_array(&LassoPath::entry_alphas))
      .def("survival", as_array(&LassoPath::survival))
      .def("intercepts", [](const LassoPath& path) { return to_numpy(path.intercepts); })
      .def(
          "weights",
          [](LassoPath& path) {
            return Array2(path.weights.values.data(), {path.weights.rows, path.weights.columns});
          },
          nb::rv_policy::reference_internal)
      .def("columns_at", &LassoPath::columns_at, "step"_a);
  nb::class_<Ranking>(module, "Ranking")
      .def_ro("method", &Ranking::method)
      .def_ro("measure", &Ranking::measure)
      .def_ro("names", &Ranking::names)
      .def_ro("order", &Ranking::order)
      .def_ro("partners", &Ranking::partners)
      .def_ro("only_in_combination", &Ranking::only_in_combination)
      .def("scores", as_array(&Ranking::scores))
      .def("p_values", as_array(&Ranking::p_values))
      .def("adjusted", as_array(&Ranking::adjusted))
      .def("details",
           [](const Ranking& ranking) {
             std::vector<std::pair<std::string, Array1>> details;
             for (const Figures& figures : ranking.details)
               details.emplace_back(figures.name, to_numpy(figures.values));
             return details;
           })
      .def("text", &ranking_text, "most"_a);
  nb::class_<Selection>(module, "Selection")
      .def_ro("ranking", &Selection::ranking)
      .def_ro("kept", &Selection::kept)
      .def_ro("rounds", &Selection::rounds)
      .def("steps",
           [](const Selection& selection) {
             std::vector<std::pair<std::size_t, double>> steps;
             for (const GreedyStep& step : selection.steps) steps.emplace_back(step.column, step.value);
             return steps;
           })
      .def("text", &selection_text);
}

void bind(nb::module_& module) {
  declare_options("Selection", "Ranking and selection", describe_options<SelectOptions>());
  bind_results(module);
  module.def(
      "score_columns",
      [](const Dataset& data, const Settings& settings, const Splits& splits, Jobs n_jobs) {
        const auto options = options_from<RankOptions>(settings, splits);
        return to_numpy(run(n_jobs, [&](Context& context) { return score_columns(data, options, context); }));
      },
      "data"_a, "settings"_a, "splits"_a, "n_jobs"_a);
  module.def(
      "rank_columns",
      [](const Dataset& data, const Settings& settings, const Splits& splits, Jobs n_jobs) {
        const auto options = options_from<RankOptions>(settings, splits);
        return run(n_jobs, [&](Context& context) { return rank_columns(data, options, context); });
      },
      "data"_a, "settings"_a, "splits"_a, "n_jobs"_a);
  module.def("select_columns", &select_with, "data"_a, "settings"_a, "splits"_a, "learner_settings"_a,
             "estimator"_a.none(), "n_jobs"_a);
  module.def(
      "lasso_path",
      [](const Dataset& data, const Settings& settings, const std::vector<double>& alphas, Jobs n_jobs) {
        const auto options = make_options<LassoOptions>(settings);
        return run(n_jobs, [&](Context& context) { return lasso_path(data, options, context, alphas); });
      },
      "data"_a, "settings"_a, "alphas"_a, "n_jobs"_a);
  module.def(
      "cross_entropies",
      [](const Dataset& data, const Settings& settings, bool joint, Jobs n_jobs) {
        std::vector<std::pair<double, Array2>> results;
        for (CrossEntropies& found : cross_entropies(data, settings, joint, n_jobs)) {
          const double divergence = found.divergence();
          results.emplace_back(divergence, to_numpy(std::move(found.values)));
        }
        return results;
      },
      "data"_a, "settings"_a, "joint"_a, "n_jobs"_a);
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
