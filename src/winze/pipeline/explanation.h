#pragma once

#include "winze/explain/lime.h"
#include "winze/explain/permutation.h"
#include "winze/explain/row_values.h"
#include "winze/explain/shap.h"
#include "winze/pipeline/train.h"

// The methods of explain/ for a whole trained model, whether or not it holds a recipe.
namespace winze {

// An explanation in terms of one set of columns. Each method fills what it has.
struct ExplanationView {
  Importance importance = {};
  std::optional<ShapValues> shap = {};
  std::optional<Lime> lime = {};
  Table inputs = {};  // the rows that `shap` explains
};

struct Explanation {
  std::string method;  // impurity, permutation, shap, lime or row_values
  TargetSpec target;
  std::size_t rows = 0;
  // By raw column then, if the model holds features, by formula: the raw columns and the features, as the inner model
  // sees them. Row values have no view.
  std::vector<ExplanationView> views = {};
  std::optional<RowValues> row_values = {};
  Link link = Link::identity;  // from the sums of SHAP values to predictions
  Rows row_numbers = {};       // where the rows explained were picked from a larger table
  std::vector<std::string> leaks = {};
  std::vector<std::string> notes = {};

  std::size_t row_number(std::size_t row) const { return row < row_numbers.size() ? row_numbers[row] : row; }
};

// Whether the impurity and SHAP methods fit.
bool is_made_of_trees(const Model& model);

// Datasets are in the model's classes, here and below.
//
// Always on rows that the trees have not seen. Where `data` holds the training rows, a forest is judged out of bag, and
// any other model is fitted again in folds.
Explanation explain_by_impurity(const Trained& trained, const Dataset& data, std::uint64_t seed, Context& context);

Explanation explain_by_classic_impurity(const Model& model);

// Shuffling a raw column recomputes the formulas that read it.
Explanation explain_by_permutation(const Trained& trained, const Dataset& data, const PermutationOptions& options,
                                   Context& context, std::span<const ColumnGroup> groups = {});

// By impurity for trees, and by permutation for the rest.
Explanation explain_importance(const Trained& trained, const Dataset& data, std::uint64_t seed, Context& context);

// Perturbing a raw column recomputes the formulas that read it.
Explanation explain_by_lime(const Model& model, const Table& background, const Table& rows, const LimeOptions& options,
                            Context& context, std::span<const ColumnGroup> groups = {});

// Keep one for further rows: making it reads every tree.
class ShapExplainer {
 public:
  ShapExplainer(ModelPtr model, Context& context);
  // The result keeps a copy of the rows.
  Explanation explain(const Table& given, Context& context) const;

 private:
  ModelPtr model_;
  TreeShap trees_;
};

// Adds a batch's SHAP importance to that of the batches before it. Values are kept of the first batch only.
void add_shap_batch(Explanation& summary, Explanation batch);

// The model's plan, with the features that it found in place of a search for them.
Plan settled_plan(const Trained& trained);

// Follows the plan on bags of `data`.
Explanation explain_row_values(const Plan& plan, const Dataset& data, const RowValueOptions& options, Context& context);
Explanation explain_row_values(const Learner& learner, const Dataset& data, const RowValueOptions& options,
                               Context& context);

}  // namespace winze
