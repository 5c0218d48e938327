#include "bindings.h"
#include "winze/report/discover_page.h"
#include "winze/report/model_page.h"
#include "winze/report/page.h"
#include "winze/report/selection_page.h"

namespace winze::python {
namespace {

std::string page_of_recipe(const Recipe& recipe, const Dataset* data, Jobs n_jobs) {
  return run(n_jobs, [&](Context& context) { return discover_page(recipe, data, context); });
}

std::string page_of_model(const Trained& trained, std::optional<Dataset> data, Jobs n_jobs) {
  if (data) data = with_classes(*std::move(data), trained.model->target());
  return run(n_jobs, [&](Context& context) { return model_page(trained, data ? &*data : nullptr, nullptr, context); });
}

void bind(nb::module_& module) {
  module.def("discover_page", &page_of_recipe, "recipe"_a, "data"_a.none(), "n_jobs"_a);
  module.def("model_page", &page_of_model, "trained"_a, "data"_a, "n_jobs"_a);
  module.def("ranking_page", &ranking_page, "ranking"_a, "target"_a);
  module.def("selection_page", &selection_page, "selection"_a, "target"_a);
  module.def("lasso_page", &lasso_page, "path"_a, "target"_a);
  module.def(
      "embedded_page", [](const std::string& document) { return embedded_page(document); }, "document"_a);
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
