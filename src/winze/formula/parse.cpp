#include <algorithm>
#include <charconv>

#include "winze/base/limits.h"
#include "winze/base/text.h"
#include "winze/formula/operators.h"
#include "winze/formula/text.h"

namespace winze {
namespace {

class Parser {
 public:
  Parser(std::string_view text, const Schema& schema) : text_(text), schema_(schema) {}

  Formula whole() {
    Formula formula = expression(1);
    skip_blanks();
    if (at_ < text_.size()) refuse("an operator");
    return formula;
  }

 private:
  [[noreturn]] void refuse(std::string_view expected) const {
    fail("cannot read the formula \"{}\": expected {} {}; a name with spaces or signs goes in `backticks`", text_,
         expected, at_ < text_.size() ? fmt::format("at \"{}\"", text_.substr(at_)) : "at its end");
  }

  void skip_blanks() { at_ = std::min(text_.size(), text_.find_first_not_of(" \t\r\n", at_)); }

  bool take(std::string_view symbol) {
    skip_blanks();
    if (!text_.substr(at_).starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) refuse(fmt::format("\"{}\"", symbol));
  }

  bool take_by() {
    skip_blanks();
    return (at_ + 2 >= text_.size() || !is_word_byte(text_[at_ + 2])) && take("by");
  }

  std::string name() {
    if (!take("`")) {
      const std::size_t start = at_;
      while (at_ < text_.size() && is_word_byte(text_[at_])) ++at_;
      if (at_ == start) refuse("a name or a number");
      return std::string(text_.substr(start, at_ - start));
    }
    std::string name;
    for (; at_ < text_.size(); ++at_) {
      if (text_[at_] == '`' && !text_.substr(++at_).starts_with('`')) return name;
      name += text_[at_];
    }
    refuse("a closing backtick");
  }

  const OperatorInfo* take_infix(int least_precedence) {
    if (least_precedence <= operator_info(Op::power).precedence && take("**")) return &operator_info(Op::power);
    for (const OperatorInfo& info : all_operators()) {
      if (info.operands == 2 && info.precedence >= least_precedence && take(info.name)) return &info;
    }
    return nullptr;
  }

  Formula expression(int least_precedence) {
    // Brackets count here too, so the bound is loose; `check_formula` has the exact one.
    require(++depth_ <= 3 * limits::formula_depth, "a formula is nested deeper than the limit of {}",
            limits::formula_depth);
    Formula left = take("-") ? negated(expression(operator_info(Op::negate).precedence)) : primary();
    while (const OperatorInfo* info = take_infix(least_precedence)) {
      left = apply(info->op, std::move(left), expression(info->precedence + (info->op == Op::power ? 0 : 1)));
    }
    --depth_;
    return left;
  }

  static Formula negated(Formula formula) {
    return formula.op == Op::constant ? constant_formula(-formula.constant) : apply(Op::negate, std::move(formula));
  }

  Formula primary() {
    require(++atoms_ <= 2 * limits::formula_nodes, "a formula has more steps than the limit of {}",
            limits::formula_nodes);
    if (take("(")) {
      Formula inner = expression(1);
      expect(")");
      return inner;
    }
    if (at_ < text_.size() && (text_[at_] == '.' || (text_[at_] >= '0' && text_[at_] <= '9'))) return number();
    const std::string word = name();
    return take("(") ? call(word) : column(word);
  }

  Formula number() {
    double value = 0;
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc{}) refuse("a number");
    at_ = end - text_.data();
    return constant_formula(value);
  }

  Formula column(const std::string& word) const {
    std::vector<std::string> names;
    for (const ColumnSpec& spec : schema_) {
      if (spec.name == word) return column_formula(names.size());
      names.push_back(spec.name);
    }
    fail(R"(the formula "{}" names an unknown column "{}"{})", text_, word, suggestion(word, names));
  }

  std::vector<Formula> arguments() {
    std::vector<Formula> formulas;
    do {
      formulas.push_back(expression(1));
    } while (take(","));
    expect(")");
    return formulas;
  }

  // The class in `target_mean(setosa by colour)`, if there is one.
  std::string class_label() {
    const std::size_t start = at_;
    skip_blanks();
    if (at_ < text_.size() && (text_[at_] == '`' || is_word_byte(text_[at_]))) {
      if (std::string label = name(); take_by()) return label;
    }
    at_ = start;
    return "";
  }

  Formula statistic(Statistic kind) {
    Lookup lookup{kind};
    Formula subject;
    if (kind == Statistic::target_mean) lookup.label = class_label();
    if (has_subject(kind)) {
      subject = expression(1);
      if (!take_by()) refuse("\"by\" and a key");
    }
    std::vector<Formula> operands = arguments();
    lookup.key_width = operands.size();
    if (has_subject(kind)) operands.push_back(std::move(subject));
    return lookup_formula(std::move(lookup), std::move(operands));
  }

  Formula call(const std::string& word) {
    std::vector<std::string> known;
    for (const std::string_view name : statistic_names) {
      if (name == word) return statistic(static_cast<Statistic>(known.size()));
      known.emplace_back(name);
    }
    for (const OperatorInfo& info : all_operators()) {
      if (info.precedence != 0 || info.operands == 0) continue;
      known.emplace_back(info.name);
      if (info.name != word) continue;
      Formula formula{info.op, 0, 0, arguments()};
      require(formula.operands.size() == info.operands, "in the formula \"{}\", {} takes {} operands; it has {}", text_,
              word, info.operands, formula.operands.size());
      return formula;
    }
    fail(R"(the formula "{}" calls an unknown function "{}"; there are {})", text_, word, join(known, ", "));
  }

  std::string_view text_;
  const Schema& schema_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::size_t atoms_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text, const Schema& schema) {
  Formula formula = Parser(text, schema).whole();
  check_formula(formula, schema);
  return formula;
}

}  // namespace winze
