#include "winze/base/options.h"

#include <array>

#include "bindings.h"

namespace winze::python {
namespace {

using Weights = std::map<std::string, double>;

struct Declared {
  std::string name;
  std::string title;
  std::vector<OptionInfo> options;
};

std::vector<Declared>& declared() {
  static std::vector<Declared> all;
  return all;
}

OptionValue to_option_value(nb::handle value) {
  if (value.is_none()) return {};
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::isinstance<nb::int_>(value)) return nb::cast<std::int64_t>(value);
  if (nb::isinstance<nb::float_>(value)) return nb::cast<double>(value);
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
  if (!nb::isinstance<nb::dict>(value)) return nb::cast<std::vector<std::string>>(value);
  Weights weights;
  for (const auto [label, weight] : nb::cast<nb::dict>(value)) {
    weights[nb::cast<std::string>(label)] = nb::cast<double>(weight);
  }
  return weights;
}

struct ToPython {
  nb::object operator()(std::monostate /*none*/) const { return nb::none(); }
  nb::object operator()(const Weights& weights) const {
    nb::dict result;
    for (const auto& [label, weight] : weights) result[nb::cast(label)] = weight;
    return result;
  }
  nb::object operator()(const auto& value) const { return nb::cast(value); }
};

void bind(nb::module_& module) {
  nb::class_<OptionInfo>(module, "Option")
      .def_ro("name", &OptionInfo::name)
      .def_ro("help", &OptionInfo::help)
      .def_ro("may_be_none", &OptionInfo::may_be_none)
      .def_prop_ro("kind",
                   [](const OptionInfo& option) {
                     constexpr std::array kinds{"flag", "integer", "number", "text", "list", "choice", "mixed"};
                     return kinds.at(static_cast<std::size_t>(option.kind));
                   })
      .def_prop_ro("default", [](const OptionInfo& option) { return std::visit(ToPython{}, option.value); })
      .def_prop_ro("allowed", &describe_allowed);
  nb::class_<Declared>(module, "OptionSet")
      .def_ro("name", &Declared::name)
      .def_ro("title", &Declared::title)
      .def_ro("options", &Declared::options);
  module.def("option_sets", [] { return declared(); });
}

const Topic topic{bind};

}  // namespace

void declare_options(const char* name, const char* title, const std::vector<OptionInfo>& options) {
  declared().push_back({name, title, options});
}

nb::dict to_dict(const Settings& settings) {
  nb::dict result;
  for (const auto& [name, value] : settings) result[nb::cast(name)] = std::visit(ToPython{}, value);
  return result;
}

Settings to_settings(nb::handle mapping) {
  Settings settings;
  for (const auto [name, value] : nb::cast<nb::dict>(mapping)) {
    settings[nb::cast<std::string>(name)] = to_option_value(value);
  }
  return settings;
}

}  // namespace winze::python
