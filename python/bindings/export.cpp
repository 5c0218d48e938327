#include "winze/format/export.h"

#include "bindings.h"

namespace winze::python {
namespace {

template <class Saved>
void bind_exports(nb::module_& module) {
  module.def(
      "to_sql",
      [](const Saved& saved, const Settings& settings) {
        return run(1, [&](Context& context) { return to_sql(saved, make_options<SqlOptions>(settings), context); });
      },
      "saved"_a, "settings"_a);
  module.def(
      "to_c",
      [](const Saved& saved, const Settings& settings) {
        return run(1, [&](Context& context) { return to_c(saved, make_options<COptions>(settings), context); });
      },
      "saved"_a, "settings"_a);
}

void bind(nb::module_& module) {
  bind_exports<Recipe>(module);
  bind_exports<Model>(module);
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
