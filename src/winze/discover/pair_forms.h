#pragma once

#include <functional>

#include "winze/discover/search.h"
#include "winze/kernels/pair_screen.h"

namespace winze {

// A column, or a formula that takes a column's place in a pair.
struct Parent {
  Candidate candidate;
  Summary summary;
};

// The parent less its mean, rounded.
Formula centred(const Parent& parent);

// A way to combine two parents: as the screen computes it, and as a formula that orders the rows in the same way.
struct PairForm {
  std::vector<PairStep> steps;
  std::function<Formula(const Parent&, const Parent&)> formula;
};

// What a step of the screen reads: a parent's values, prepared once in doubles and only then cut to floats.
struct View {
  enum class Scale { raw, centred, standard };
  Scale scale = Scale::raw;
  Formula unary = column_formula(0);  // applied to the parent first

  bool operator==(const View&) const = default;
};

struct PairForms {
  std::vector<View> views = {View{}};
  std::vector<PairForm> forms;
};

// The named forms and two-variable templates that the options allow. Of forms that order the rows alike, such as
// a / b, b / a, a / b - 1 and b / (a - b), only one is here.
PairForms pair_forms(const DiscoveryOptions& options);

// The other ways to write a screened formula: the rest of a ratio's set, or a product about nearby centres.
std::vector<Formula> variants_of(const Formula& formula, const Search& search);

}  // namespace winze
