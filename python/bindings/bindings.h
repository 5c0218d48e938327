#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "winze/base/matrix.h"
#include "winze/base/options.h"
#include "winze/data/dataset.h"

// Each file in this folder binds one topic, and is found without being listed anywhere:
//
//   void bind(nb::module_& module) {
//     declare_options("Ranking", "Ranking columns", describe_options<RankOptions>());
//     module.def("rank", [](const Dataset& data, const Settings& settings, Jobs n_jobs) {
//       const auto options = make_options<RankOptions>(settings);
//       return to_numpy(run(n_jobs, [&](Context& context) { return rank(data, options, context); }));
//     }, "data"_a, "settings"_a, "n_jobs"_a);
//   }
//   const Topic topic{bind};
namespace winze::python {

namespace nb = nanobind;
using namespace nb::literals;

struct Topic {
  explicit Topic(void (*bind)(nb::module_&)) noexcept;

  void (*bind)(nb::module_&);
  const Topic* next;
};

// tools/generate_options.py turns these into the class `<name>Parameters` and a section of the reference page.
void declare_options(const char* name, const char* title, const std::vector<OptionInfo>& options);

Settings to_settings(nb::handle mapping);
nb::dict to_dict(const Settings& settings);

// scikit-learn's n_jobs: None and -1 are every core, -2 all but one.
using Jobs = std::optional<int>;

// Runs `work` without the GIL, with Ctrl-C and a progress bar. A Python callback inside it must take the GIL.
void run_released(Jobs n_jobs, FunctionRef<void(Context&)> work);

template <class Work>
auto run(Jobs n_jobs, const Work& work) {
  std::optional<std::invoke_result_t<const Work&, Context&>> result;
  run_released(n_jobs, [&](Context& context) { result.emplace(work(context)); });
  return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): set unless the call threw
}

using Array1 = nb::ndarray<nb::numpy, double, nb::ndim<1>>;
using Array2 = nb::ndarray<nb::numpy, double, nb::ndim<2>>;
using RowArray = nb::ndarray<nb::numpy, Row, nb::ndim<1>>;

// The array takes over the memory.
Array1 to_numpy(std::vector<double> values);
Array2 to_numpy(Matrix matrix);
RowArray to_numpy(Rows rows);

// What a user's model returned for `rows` rows, copied. Any other shape is an error.
using Predictions = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
Matrix checked_predictions(const Predictions& given, std::size_t rows, std::size_t outputs);

}  // namespace winze::python

// A parameter of type Settings takes a dict; `winze._settings.settings_from` makes one.
template <>
struct nanobind::detail::type_caster<winze::Settings> {
  NB_TYPE_CASTER(winze::Settings, const_name("dict[str, typing.Any]"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    try {
      value = winze::python::to_settings(source);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }
};
