#include "winze/base/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "winze/base/error.h"
#include "winze/base/text.h"

namespace winze {
namespace {

using List = std::vector<std::string>;
using Weights = std::map<std::string, double>;

bool in_range(const Allowed& allowed, double number) {
  return std::isfinite(number) && number <= allowed.high &&
         (allowed.excludes_low ? number > allowed.low : number >= allowed.low);
}

bool is_allowed(const OptionInfo& option, const OptionValue& value) {
  const List& choices = option.allowed.choices;
  const auto is_choice = [&](const std::string& word) {
    return choices.empty() || std::find(choices.begin(), choices.end(), word) != choices.end();
  };
  const bool mixed = option.kind == OptionKind::mixed;
  if (value.index() == 0) return option.may_be_none || mixed;
  if (const auto number = as_number(value)) {
    const bool whole = std::holds_alternative<std::int64_t>(value);
    return in_range(option.allowed, *number) &&
           (mixed || option.kind == OptionKind::number || (option.kind == OptionKind::integer && whole));
  }
  if (const auto* word = std::get_if<std::string>(&value)) {
    return is_choice(*word) && (mixed || option.kind == OptionKind::text || option.kind == OptionKind::choice);
  }
  if (const auto* list = std::get_if<List>(&value)) {
    return std::all_of(list->begin(), list->end(), is_choice) && (mixed || option.kind == OptionKind::list);
  }
  return mixed || (option.kind == OptionKind::flag && std::holds_alternative<bool>(value));
}

// Commas inside brackets belong to their item, as in `min(a, b)`.
List split_list(std::string_view text) {
  List items;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth == 0)) {
      if (const auto item = trimmed(text.substr(start, i - start)); !item.empty()) items.emplace_back(item);
      start = i + 1;
    } else {
      depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    }
  }
  return items;
}

Weights parse_weights(const OptionInfo& option, const std::string& text) {
  Weights weights;
  for (const std::string& item : split_list(text)) {
    const std::size_t equals = item.rfind('=');
    const auto weight = parse_number(std::string_view(item).substr(equals + 1));
    require(equals != std::string::npos && weight, "{} takes pairs such as yes=2,no=1; got \"{}\"", option.name, item);
    weights[item.substr(0, equals)] = *weight;
  }
  return weights;
}

}  // namespace

std::optional<double> as_number(const OptionValue& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return std::nullopt;
}

std::string to_text(const OptionValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return fmt::to_string(*integer);
  if (const auto* number = std::get_if<double>(&value)) return fmt::to_string(*number);
  if (const auto* word = std::get_if<std::string>(&value)) return *word;
  if (const auto* list = std::get_if<List>(&value)) return join(*list, ",");
  if (const auto* weights = std::get_if<Weights>(&value)) {
    List pairs;
    for (const auto& [label, weight] : *weights) pairs.push_back(fmt::format("{}={}", label, weight));
    return join(pairs, ",");
  }
  return "none";
}

std::string describe_allowed(const OptionInfo& option) {
  const Allowed& allowed = option.allowed;
  if (!allowed.choices.empty()) {
    return (option.kind == OptionKind::list ? "any of " : "one of ") + join(allowed.choices, ", ");
  }
  if (option.kind == OptionKind::flag) return "true or false";
  if (option.kind == OptionKind::text) return "text";
  if (option.kind == OptionKind::list) return "a list of strings";
  std::string text = option.kind == OptionKind::integer ? "an integer" : "a number";
  const bool has_low = std::isfinite(allowed.low);
  if (option.kind == OptionKind::mixed && !has_low) return "a value described in its help";
  if (has_low) text += fmt::format(" {} {}", allowed.excludes_low ? "above" : "of at least", allowed.low);
  if (std::isfinite(allowed.high)) text += fmt::format(" {} at most {}", has_low ? "and" : "of", allowed.high);
  return text;
}

OptionValue checked(const OptionInfo& option, const OptionValue& given) {
  const auto* word = std::get_if<std::string>(&given);
  if (word != nullptr && option.kind == OptionKind::list) return checked(option, split_list(*word));
  if (!is_allowed(option, given)) {
    fail("{} must be {}; got {}", option.name, describe_allowed(option),
         word != nullptr ? fmt::format("\"{}\"", *word) : to_text(given));
  }
  const auto number = as_number(given);
  return number && option.kind == OptionKind::number ? OptionValue{*number} : given;
}

OptionValue parse_option(const OptionInfo& option, const std::string& text) {
  const bool mixed = option.kind == OptionKind::mixed;
  if (text == "none" && (mixed || (option.may_be_none && option.kind != OptionKind::text))) return {};
  if ((text == "true" || text == "false") && (mixed || option.kind == OptionKind::flag)) return text == "true";
  if (mixed || option.kind == OptionKind::integer || option.kind == OptionKind::number) {
    if (const auto number = parse_number(text)) {
      const bool whole = text.find_first_not_of("+-0123456789") == std::string::npos && std::abs(*number) < 9e18;
      return checked(option, whole ? OptionValue{std::int64_t{std::stoll(text)}} : OptionValue{*number});
    }
  }
  if (mixed && text.find('=') != std::string::npos) return parse_weights(option, text);
  return checked(option, text);
}

std::size_t detail::choice_index(const OptionInfo& option, const OptionValue& value) {
  const List& choices = option.allowed.choices;
  return std::find(choices.begin(), choices.end(), std::get<std::string>(value)) - choices.begin();
}

std::int64_t detail::integer_within(const OptionInfo& option, const OptionValue& value, std::uint64_t largest) {
  const std::int64_t integer = std::get<std::int64_t>(value);
  require(std::abs(static_cast<double>(integer)) <= static_cast<double>(largest), "{} must be at most {}; got {}",
          option.name, largest, integer);
  return integer;
}

void detail::refuse_unknown(const Settings& settings, const std::vector<OptionInfo>& known) {
  List names;
  for (const OptionInfo& option : known) names.push_back(option.name);
  for (const auto& [name, value] : settings) {
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      fail("there is no option \"{}\" here{}", name, suggestion(name, names));
    }
  }
}

void detail::check_each(const std::vector<OptionInfo>& options) {
  // Any 64 bits make a seed, as when one is drawn from another.
  for (const OptionInfo& option : options) {
    if (option.name != "random_state") checked(option, option.value);
  }
}

}  // namespace winze
