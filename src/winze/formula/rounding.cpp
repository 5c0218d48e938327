#include "winze/formula/rounding.h"

#include <algorithm>
#include <optional>

namespace winze {
namespace {

// Dividing by a power of ten, unlike multiplying by its inverse, gives the double that prints shortest.
double times_ten_to(double value, int exponent) {
  return exponent >= 0 ? value * std::pow(10.0, exponent) : value / std::pow(10.0, -exponent);
}

Formula raised(const Formula& base, double exponent) {
  if (exponent == 1) return base;
  return exponent == 0.5 ? apply(Op::sqrt, base) : apply(Op::power, base, constant_formula(exponent));
}

}  // namespace

double rounded(double value, double tolerance) {
  if (std::abs(value) <= tolerance) return 0;
  if (!std::isnormal(value)) return value;
  const int leading = static_cast<int>(std::floor(std::log10(std::abs(value))));
  for (int place = leading; place > leading - 15; --place) {
    const double candidate = times_ten_to(std::round(times_ten_to(value, -place)), place);
    if (std::abs(candidate - value) <= tolerance) return candidate;
  }
  return value;
}

double round_down(double size) {
  if (!std::isnormal(size)) return 1;
  const int place = static_cast<int>(std::floor(std::log10(size)));
  const double leading = times_ten_to(size, -place);
  return times_ten_to(leading >= 5 ? 5 : leading >= 2 ? 2 : 1, place);
}

Formula shifted(Formula formula, double centre) {
  if (centre == 0) return formula;
  return apply(centre > 0 ? Op::subtract : Op::add, std::move(formula), constant_formula(std::abs(centre)));
}

Formula sum_of(std::vector<Term> terms) {
  std::erase_if(terms, [](const Term& term) { return term.coefficient == 0; });
  const auto positive = std::find_if(terms.begin(), terms.end(), [](const Term& term) { return term.coefficient > 0; });
  if (positive != terms.end()) std::rotate(terms.begin(), positive, positive + 1);
  std::optional<Formula> sum;
  for (Term& term : terms) {
    const double factor = sum ? std::abs(term.coefficient) : term.coefficient;
    Formula part = factor == 1 ? std::move(term.formula) : constant_formula(factor) * std::move(term.formula);
    sum =
        sum ? apply(term.coefficient > 0 ? Op::add : Op::subtract, std::move(*sum), std::move(part)) : std::move(part);
  }
  return sum.value_or(constant_formula(0));
}

Formula product_of(const std::vector<Term>& terms) {
  std::optional<Formula> above;
  std::optional<Formula> below;
  for (const Term& term : terms) {
    if (term.coefficient == 0) continue;
    std::optional<Formula>& side = term.coefficient > 0 ? above : below;
    Formula factor = raised(term.formula, std::abs(term.coefficient));
    side = side ? std::move(*side) * std::move(factor) : std::move(factor);
  }
  Formula numerator = above.value_or(constant_formula(1));
  return below ? std::move(numerator) / std::move(*below) : numerator;
}

}  // namespace winze
