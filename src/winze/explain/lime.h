#pragma once

#include "winze/base/options.h"
#include "winze/explain/importance.h"
#include "winze/model/model.h"

namespace winze {

// A larger background is sampled.
inline constexpr std::size_t lime_background_rows = 2000;

enum class LimeDescription { bins, columns };
enum class LimeNeighbours { switched, noisy };

struct LimeOptions : Seeded {
  int n_samples = 5000;
  std::optional<int> n_features = 10;
  LimeDescription description = LimeDescription::bins;
  LimeNeighbours neighbours = LimeNeighbours::switched;
  int n_bins = 4;
  double noise = 0.5;
  std::optional<double> kernel_width;
  std::optional<std::string> label;

  static void describe(auto& option) {
    using Self = LimeOptions;
    option("n_samples", &Self::n_samples, between(10, 10'000'000), "Neighbours made for each row.");
    option("n_features", &Self::n_features, at_least(1), "Most parts in an explanation; none for all.");
    option("description", &Self::description, one_of({"bins", "columns"}),
           "Describe a number by the bin that it is in, or by its value.");
    option(
        "neighbours", &Self::neighbours, one_of({"switch", "noise"}),
        "Switch parts off, to the values of a background row, or add noise to numbers. Noise on columns gives slopes.");
    option("n_bins", &Self::n_bins, between(2, 1000), "Bins of equal counts in a number.");
    option("noise", &Self::noise, above(0), "Size of the noise, in the background's standard deviations.");
    option("kernel_width", &Self::kernel_width, above(0),
           "Distance at which a neighbour's weight has fallen to 0.61; by default 0.75 * sqrt(parts).");
    option("label", &Self::label, anything(),
           "The class whose probability is explained; by default the second of two, or the row's likeliest of more.");
    Seeded::describe(option);
  }
};

struct LimeTerm {
  std::size_t part = 0;
  // What stands around the part's name in its description, as in "30 < age <= 45" or "city = Oslo".
  std::string before;
  std::string after;
  // What the surrogate adds while the description holds or, for a slope, for each unit that the number rises.
  double weight = 0;
  double effect = 0;  // the weight, but for each standard deviation where it is a slope
  bool is_slope = false;
};

struct LimeExplanation {
  std::size_t output = 0;  // the class, or 0
  double prediction = 0;
  double intercept = 0;
  double local_prediction = 0;       // the surrogate's, at the row: the intercept and every weight that is not a slope
  double score = 0;                  // its weighted R^2 on the neighbours
  std::vector<LimeTerm> terms = {};  // largest effect first
};

struct Lime {
  std::vector<std::string> names;  // of the parts
  std::vector<LimeExplanation> rows;

  std::string description(const LimeTerm& term) const { return term.before + names[term.part] + term.after; }
};

// For each row, a sparse linear model of what `model` does around it. A row's explanation depends on the background
// and the seed, and not on the other rows. Columns are matched by name.
Lime lime(const Model& model, const Table& background, const Table& rows, const LimeOptions& options, Context& context,
          std::span<const ColumnGroup> groups = {});

}  // namespace winze
