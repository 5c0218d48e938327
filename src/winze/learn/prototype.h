#pragma once

#include "winze/base/options.h"
#include "winze/model/prototype.h"

namespace winze {

enum class WeightSolution { ratio, volume, difference };
enum class ClassDistance { prototypes, rows };

struct DistanceOptions {
  WeightSolution solution = WeightSolution::ratio;
  ClassDistance between = ClassDistance::prototypes;

  static void describe(auto& option) {
    option("solution", &DistanceOptions::solution, one_of({"ratio", "volume", "difference"}),
           "Distance weights in proportion to b/w, to 1/sqrt(w) or to 1/(w - b), where w is a column's variance within "
           "classes and b its squared distance between them.");
    option("between", &DistanceOptions::between, one_of({"prototypes", "rows"}),
           "Measure b from prototype to prototype, or from one class's rows to another's prototype.");
  }
};

struct PrototypeOptions : Seeded, DistanceOptions {
  static void describe(auto& option) {
    DistanceOptions::describe(option);
    Seeded::describe(option);
  }
};

// For each column. Every class counts alike, whatever its size. A constant column has a ratio and a weight of 0.
struct DistanceWeights {
  std::vector<double> within;   // w
  std::vector<double> between;  // b
  std::vector<double> ratio;    // b / w
  std::vector<double> weights;  // q
  std::vector<Matrix> centres;  // as in PrototypeTerm
};

DistanceWeights distance_weights(const Dataset& data, const DistanceOptions& options, Context& context);

std::shared_ptr<const PrototypeModel> fit_prototype(const Dataset& data, const PrototypeOptions& options,
                                                    Context& context);

}  // namespace winze
