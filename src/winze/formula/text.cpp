#include "winze/formula/text.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/formula/operators.h"

namespace winze {
namespace {

constexpr int atom = 9;

std::string quoted_name(const std::string& name) {
  const bool plain = !name.empty() && name != "by" && name[0] != '.' && (name[0] < '0' || name[0] > '9') &&
                     std::all_of(name.begin(), name.end(), is_word_byte);
  return plain ? name : enclosed(name, '`');
}

struct Printer {
  const Schema& schema;
  bool hides_guards;

  const Formula& shown(const Formula& formula) const { return hides_guards ? unguarded(formula) : formula; }

  int precedence(const Formula& formula) const {
    if (formula.op == Op::constant && std::signbit(formula.constant)) return operator_info(Op::negate).precedence;
    const int given = operator_info(formula.op).precedence;
    return given == 0 ? atom : given;
  }

  std::string operand(const Formula& formula, int least_precedence) const {
    return precedence(shown(formula)) < least_precedence ? "(" + text(formula) + ")" : text(formula);
  }

  std::string list(std::span<const Formula> formulas) const {
    std::vector<std::string> texts;
    for (const Formula& formula : formulas) texts.push_back(text(formula));
    return join(texts, ", ");
  }

  std::string statistic(const Formula& formula) const {
    const Lookup& lookup = *formula.lookup;
    std::string subject;
    if (has_subject(lookup.statistic)) subject = text(formula.operands.back()) + " by ";
    if (!lookup.label.empty()) subject = quoted_name(lookup.label) + " by ";
    return fmt::format("{}({}{})", statistic_names[static_cast<std::size_t>(lookup.statistic)], subject,
                       list(std::span(formula.operands).first(lookup.key_width)));
  }

  std::string text(const Formula& whole) const {
    const Formula& formula = shown(whole);
    const OperatorInfo& info = operator_info(formula.op);
    if (formula.op == Op::column) return quoted_name(schema[formula.column].name);
    if (formula.op == Op::constant) return number_text(formula.constant);
    if (formula.op == Op::lookup) return statistic(formula);
    if (info.precedence == 0) return fmt::format("{}({})", info.name, list(formula.operands));
    const Formula& left = formula.operands.front();
    const Formula& right = formula.operands.back();
    if (formula.op == Op::negate) return "-" + operand(left, info.precedence + 1);
    if (formula.op == Op::power) return operand(left, atom) + "^" + operand(right, atom);
    // `a / b / c` is legal, but `(a / b) / c` is what people can read.
    const bool follows_division =
        info.precedence == operator_info(Op::divide).precedence && shown(left).op == Op::divide;
    return fmt::format("{} {} {}", operand(left, info.precedence + (follows_division ? 1 : 0)), info.name,
                       operand(right, info.precedence + 1));
  }
};

}  // namespace

bool is_word_byte(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || (code >= '0' && code <= '9') || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') ||
         byte == '_' || byte == '.';
}

std::string to_text(const Formula& formula, const Schema& schema) { return Printer{schema, false}.text(formula); }

std::string to_label(const Formula& formula, const Schema& schema) { return Printer{schema, true}.text(formula); }

}  // namespace winze
