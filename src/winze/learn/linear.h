#pragma once

#include "winze/base/options.h"
#include "winze/model/linear.h"

namespace winze {

enum class Penalty { l2, l1 };
enum class ClassLoss { log_loss, squared_hinge };

// Penalties apply to the weights of standardised numbers and of 0/1 columns for levels, never to intercepts.
struct LinearOptions : Seeded {
  Penalty penalty = Penalty::l2;
  std::optional<double> alpha = {};
  double inverse_strength = 1;
  ClassLoss loss = ClassLoss::log_loss;
  OptionValue class_weight = {};
  int max_iter = 1000;
  double tol = 1e-5;

  static void describe(auto& option) {
    option("penalty", &LinearOptions::penalty, one_of({"l2", "l1"}),
           "l2 shrinks the weights (ridge); l1 sets some to zero (Lasso).");
    option("alpha", &LinearOptions::alpha, at_least(0),
           "Regression: the penalty's strength, as in scikit-learn's Ridge and Lasso. If none, 1 for l2, and for l1 a "
           "hundredth of the least strength that sets every weight to zero.");
    option("C", &LinearOptions::inverse_strength, above(0), "Classification: the inverse of the penalty's strength.");
    option("loss", &LinearOptions::loss, one_of({"log_loss", "squared_hinge"}),
           "Classification: log_loss gives logistic regression, squared_hinge a linear SVM.");
    option("class_weight", &LinearOptions::class_weight, anything(),
           "Classification: \"balanced\", or a weight for each label.");
    option("max_iter", &LinearOptions::max_iter, at_least(1), "Most steps of the solver.");
    option("tol", &LinearOptions::tol, above(0), "The solver stops when no slope of the objective is larger.");
    Seeded::describe(option);
  }
};

// Ridge, Lasso, logistic regression or a linear SVM. An SVM's weights are all multiplied by one factor, fitted so that
// its scores read as log odds.
std::shared_ptr<const LinearModel> fit_linear(const Dataset& data, const LinearOptions& options, Context& context);

// The two halves of that. The first gives the weights as the solver left them: an SVM's margins lie at -1 and 1.
struct LinearWeights {
  std::vector<LinearTerm> terms;
  std::vector<double> intercepts;
  int steps = 1;
  bool converged = true;  // else `max_iter` stopped the solver
};
LinearWeights fit_linear_weights(const Dataset& data, const LinearOptions& options, Context& context);
std::shared_ptr<const LinearModel> linear_model(LinearWeights weights, const Dataset& data,
                                                const LinearOptions& options, Context& context);

}  // namespace winze
