#include "winze/discover/pair_forms.h"

#include <algorithm>

#include "winze/discover/templates.h"
#include "winze/formula/rounding.h"

namespace winze {
namespace {

using Scale = View::Scale;

std::uint16_t view_index(PairForms& all, const View& view) {
  const auto found = std::find(all.views.begin(), all.views.end(), view);
  if (found != all.views.end()) return static_cast<std::uint16_t>(found - all.views.begin());
  all.views.push_back(view);
  return static_cast<std::uint16_t>(all.views.size() - 1);
}

// Whatever depends on one variable alone becomes a view, so that `log(a) * b` takes one logarithm per column.
void compile(const Formula& pattern, PairForms& all, std::vector<PairStep>& steps) {
  const std::vector<std::size_t> variables = columns_of(pattern);
  if (pattern.op == Op::constant) {
    steps.push_back({Op::constant, false, 0, static_cast<float>(pattern.constant)});
  } else if (variables.size() == 1) {
    const std::array parent{column_formula(0), column_formula(0)};
    steps.push_back({Op::column, variables[0] == 1, view_index(all, {Scale::raw, substitute(pattern, parent)})});
  } else {
    require(pattern.op <= Op::floor, "in a template, a part of a date can only be taken of one variable");
    for (const Formula& operand : pattern.operands) compile(operand, all, steps);
    steps.push_back({pattern.op});
  }
}

double standard_error(const Summary& summary) {
  return summary.deviation / std::sqrt(static_cast<double>(summary.known));
}

// (a - mean) / deviation plus or minus the same of b, written as `a + k * b` with k at least 1.
Formula standard_sum(const Parent& a, const Parent& b, double sign) {
  if (a.summary.deviation < b.summary.deviation) return standard_sum(b, a, sign);
  const double ratio = a.summary.deviation / b.summary.deviation;
  return sum_of({{a.candidate.formula}, {b.candidate.formula, sign * rounded(ratio, 0.02 * ratio)}});
}

// The allowed members of the set that orders rows like a / b.
std::vector<Formula> ratio_forms(const Formula& a, const Formula& b, const DiscoveryOptions& options) {
  std::vector<Formula> forms;
  const Formula one = constant_formula(1);
  if (allows_operator(options, "ratio")) forms.insert(forms.end(), {a / b, b / a});
  if (allows_operator(options, "growth")) forms.insert(forms.end(), {a / b - one, b / a - one});
  if (allows_operator(options, "inverse_growth")) forms.insert(forms.end(), {b / (a - b), a / (b - a)});
  return forms;
}

// The column of `a`, `a - 3` or `a + 3`.
const Formula* shifted_column(const Formula& formula) {
  if (formula.op == Op::column) return &formula;
  const bool shifts = (formula.op == Op::add || formula.op == Op::subtract) && formula.operands[1].op == Op::constant;
  return shifts && formula.operands[0].op == Op::column ? &formula.operands.front() : nullptr;
}

std::vector<Formula> near_centre(const Formula& column, const Summary& summary) {
  const double error = standard_error(summary);
  std::vector<Formula> forms{shifted(column, rounded(summary.mean, 3 * error))};
  for (const double offset : {-1.5, 0.0, 1.5})
    forms.push_back(shifted(column, rounded(summary.mean + offset * error, error / 3)));
  return forms;
}

}  // namespace

Formula centred(const Parent& parent) {
  return shifted(parent.candidate.formula, rounded(parent.summary.mean, standard_error(parent.summary)));
}

PairForms pair_forms(const DiscoveryOptions& options) {
  PairForms all;
  const auto add = [&](Op op, Scale scale, auto formula) {
    const std::uint16_t view = view_index(all, {scale});
    all.forms.push_back({{{Op::column, false, view}, {Op::column, true, view}, {op}}, formula});
  };
  const auto add_plain = [&](std::string_view name, Op op, Scale scale) {
    if (!allows_operator(options, name)) return;
    add(op, scale, [op](const Parent& a, const Parent& b) {
      const bool swap = op == Op::subtract && a.summary.mean < b.summary.mean;
      return apply(op, (swap ? b : a).candidate.formula, (swap ? a : b).candidate.formula);
    });
  };
  add_plain("difference", Op::subtract, Scale::centred);
  add_plain("sum", Op::add, Scale::centred);
  add_plain("product", Op::multiply, Scale::raw);
  add_plain("min", Op::min, Scale::raw);
  add_plain("max", Op::max, Scale::raw);
  if (!ratio_forms({}, {}, options).empty()) {
    add(Op::divide, Scale::raw, [&options](const Parent& a, const Parent& b) {
      const bool swap = a.summary.zero_share < b.summary.zero_share;
      return ratio_forms((swap ? b : a).candidate.formula, (swap ? a : b).candidate.formula, options).front();
    });
  }
  if (allows_operator(options, "standard_difference")) {
    add(Op::subtract, Scale::standard, [](const Parent& a, const Parent& b) { return standard_sum(a, b, -1); });
  }
  if (allows_operator(options, "standard_sum")) {
    add(Op::add, Scale::standard, [](const Parent& a, const Parent& b) { return standard_sum(a, b, 1); });
  }
  if (allows_operator(options, "standard_product")) {
    add(Op::multiply, Scale::standard, [](const Parent& a, const Parent& b) { return centred(a) * centred(b); });
  }
  for (const Template& form : templates_for(options, 2)) {
    for (const Formula& pattern : form.applied_to(std::array{column_formula(0), column_formula(1)})) {
      std::vector<PairStep> steps;
      compile(pattern, all, steps);
      all.forms.push_back({steps, [pattern](const Parent& a, const Parent& b) {
                             return substitute(pattern, std::array{a.candidate.formula, b.candidate.formula});
                           }});
    }
  }
  return all;
}

std::vector<Formula> variants_of(const Formula& formula, const Search& search) {
  if (formula.operands.size() != 2) return {};
  const Formula& left = formula.operands[0];
  const Formula& right = formula.operands[1];
  const bool plain = left.op == Op::column && right.op == Op::column;
  if (formula.op == Op::divide && plain) return ratio_forms(left, right, search.options);
  const Formula* a = shifted_column(left);
  const Formula* b = shifted_column(right);
  std::vector<Formula> variants;
  if (formula.op != Op::multiply || plain || a == nullptr || b == nullptr ||
      !allows_operator(search.options, "standard_product")) {
    return variants;
  }
  for (const Formula& first : near_centre(*a, search.summaries[a->column])) {
    for (const Formula& second : near_centre(*b, search.summaries[b->column])) variants.push_back(first * second);
  }
  return variants;
}

}  // namespace winze
