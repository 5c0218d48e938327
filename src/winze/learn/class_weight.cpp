#include "winze/learn/class_weight.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/metrics/class_label.h"

namespace winze {
namespace {

std::vector<double> balanced(const Dataset& data) {
  std::vector<double> factors = data.class_totals();
  const auto present = std::count_if(factors.begin(), factors.end(), [](double weight) { return weight > 0; });
  const double even_share = data.total_weight() / static_cast<double>(present);
  for (double& factor : factors) factor = factor > 0 ? even_share / factor : 1;
  return factors;
}

// A label that the data lacks is a typo, unless every class has its weight: then this is a fold that missed a class.
std::vector<double> by_label(const TargetSpec& target, const std::map<std::string, double>& given) {
  std::vector<double> factors(target.classes.size(), 1);
  std::vector<std::string> unknown;
  for (const auto& [label, factor] : given) {
    require(std::isfinite(factor) && factor >= 0, R"(class_weight of "{}" must be finite and not negative; got {})",
            label, factor);
    const auto found =
        std::find(target.classes.begin(), target.classes.end(), spelled_as_class(label, target.label_type));
    if (found == target.classes.end()) {
      unknown.push_back(label);
    } else {
      factors[found - target.classes.begin()] = factor;
    }
  }
  if (!unknown.empty() && given.size() - unknown.size() < factors.size()) {
    fail(R"(class_weight names "{}", which is not a class of "{}"{})", unknown[0], target.name,
         suggestion(unknown[0], target.classes));
  }
  return factors;
}

}  // namespace

std::vector<double> class_factors(const Dataset& data, const OptionValue& class_weight) {
  if (std::holds_alternative<std::monostate>(class_weight)) return {};
  require(data.target.is_classification(), "class_weight needs classes, but the task is regression");
  const auto* given = std::get_if<std::map<std::string, double>>(&class_weight);
  require(given != nullptr || class_weight == OptionValue{std::string("balanced")},
          R"(class_weight must be "balanced" or a weight for each label; got {})", to_text(class_weight));
  std::vector<double> factors = given != nullptr ? by_label(data.target, *given) : balanced(data);
  require(std::any_of(data.y.begin(), data.y.end(), [&](double y) { return factors[static_cast<std::size_t>(y)] > 0; }),
          "class_weight leaves every row with zero weight");
  return factors;
}

std::vector<double> class_weighted(const Dataset& data, const OptionValue& class_weight) {
  const std::vector<double> factors = class_factors(data, class_weight);
  if (factors.empty()) return data.weights;
  std::vector<double> weights(data.rows());
  for (std::size_t row = 0; row < data.rows(); ++row) {
    weights[row] = data.weight(row) * factors[static_cast<std::size_t>(data.y[row])];
  }
  if (std::all_of(weights.begin(), weights.end(), [](double weight) { return weight == 1; })) weights.clear();
  return weights;
}

}  // namespace winze
