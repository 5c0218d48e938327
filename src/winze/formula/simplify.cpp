#include "winze/formula/simplify.h"

#include <algorithm>

#include "winze/formula/rounding.h"

namespace winze {
namespace {

// The parts of a sum with their coefficients, or those of a product with their exponents.
class Parts {
 public:
  void add_terms(const Formula& formula, double coefficient) {
    const std::vector<Formula>& of = formula.operands;
    if (formula.op == Op::add || formula.op == Op::subtract) {
      add_terms(of[0], coefficient);
      add_terms(of[1], formula.op == Op::add ? coefficient : -coefficient);
    } else if (formula.op == Op::multiply && of[0].op == Op::constant) {
      add_terms(of[1], coefficient * of[0].constant);
    } else {
      add(formula, coefficient);
    }
  }

  void add_factors(const Formula& formula, double exponent) {
    const std::vector<Formula>& of = formula.operands;
    if (formula.op == Op::multiply || formula.op == Op::divide) {
      add_factors(of[0], exponent);
      add_factors(of[1], formula.op == Op::multiply ? exponent : -exponent);
    } else if (formula.op == Op::power && of[1].op == Op::constant) {
      add(of[0], exponent * of[1].constant);
    } else if (formula.op == Op::sqrt) {
      add(of[0], exponent / 2);
    } else {
      add(formula, exponent);
    }
  }

  std::vector<Term> terms;
  bool any_alike = false;

 private:
  void add(const Formula& formula, double coefficient) {
    const auto like =
        std::find_if(terms.begin(), terms.end(), [&](const Term& term) { return term.formula == formula; });
    if (like == terms.end()) {
      terms.push_back({formula, coefficient});
      return;
    }
    like->coefficient = rounded(like->coefficient + coefficient, 1e-9 * std::abs(coefficient));
    any_alike = true;
  }
};

}  // namespace

Formula collected(const Formula& formula) {
  Parts sum;
  sum.add_terms(formula, 1);
  if (sum.any_alike) return sum_of(std::move(sum.terms));
  Parts product;
  product.add_factors(formula, 1);
  return product.any_alike ? product_of(product.terms) : formula;
}

}  // namespace winze
