#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

// An option is declared once, in its struct:
//
//   static void describe(auto& option) {
//     option("n_estimators", &ForestOptions::n_estimators, at_least(1), "Trees to grow.");
//   }
//
// Validation, command-line flags, Python signatures and the reference page all follow from that. A member may be a
// bool, an integer, a double, a string, a list of strings, an enum (with `one_of`, in the enum's order), an optional
// of those, or an OptionValue where several kinds are allowed and the reader checks them.
namespace winze {

using OptionValue = std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<std::string>,
                                 std::map<std::string, double>>;

// Options as a user gave them, by name.
using Settings = std::map<std::string, OptionValue>;

enum class OptionKind { flag, integer, number, text, list, choice, mixed };

struct Allowed {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;
  std::vector<std::string> choices;  // of an enum, a string or a list's items
};

inline Allowed anything() { return {}; }
inline Allowed between(double low, double high) { return {low, high, false, {}}; }
inline Allowed at_least(double low) { return between(low, anything().high); }
inline Allowed above(double low) { return {low, anything().high, true, {}}; }
inline Allowed fraction() { return {0, 1, true, {}}; }
inline Allowed one_of(std::vector<std::string> choices) {
  return {anything().low, anything().high, false, std::move(choices)};
}

struct OptionInfo {
  std::string name;
  OptionKind kind = OptionKind::mixed;
  bool may_be_none = false;
  OptionValue value;  // the default, unless read from a filled-in struct
  Allowed allowed;
  std::string help;
};

// `given` in the option's own kind, or an error that names the option, what it takes and what it got.
OptionValue checked(const OptionInfo& option, const OptionValue& given);

// Reads what was typed after a flag: lists are split at commas; a mixed option takes a number, a word or `a=1,b=2`.
OptionValue parse_option(const OptionInfo& option, const std::string& text);

std::string to_text(const OptionValue& value);

// An integer or a number; nothing for any other kind.
std::optional<double> as_number(const OptionValue& value);

// Such as "an integer of at least 1" or "one of gini, entropy".
std::string describe_allowed(const OptionInfo& option);

namespace detail {

template <class Field>
struct Unwrapped {
  using type = Field;
};
template <class Field>
struct Unwrapped<std::optional<Field>> {
  using type = Field;
};
template <class Field>
inline constexpr bool is_optional = !std::is_same_v<typename Unwrapped<Field>::type, Field>;

template <class Field>
constexpr OptionKind kind_of() {
  using Plain = typename Unwrapped<Field>::type;
  if (std::is_same_v<Plain, bool>) return OptionKind::flag;
  if (std::is_enum_v<Plain>) return OptionKind::choice;
  if (std::is_integral_v<Plain>) return OptionKind::integer;
  if (std::is_floating_point_v<Plain>) return OptionKind::number;
  if (std::is_same_v<Plain, std::string>) return OptionKind::text;
  return std::is_same_v<Plain, OptionValue> ? OptionKind::mixed : OptionKind::list;
}

template <class Field>
OptionValue to_value(const Field& field, const Allowed& allowed) {
  if constexpr (is_optional<Field>) {
    return field ? to_value(*field, allowed) : OptionValue{};
  } else if constexpr (std::is_enum_v<Field>) {
    return allowed.choices.at(static_cast<std::size_t>(field));
  } else if constexpr (kind_of<Field>() == OptionKind::integer) {
    return static_cast<std::int64_t>(field);
  } else {
    return field;
  }
}

std::size_t choice_index(const OptionInfo& option, const OptionValue& value);
std::int64_t integer_within(const OptionInfo& option, const OptionValue& value, std::uint64_t largest);

template <class Field>
Field to_field(const OptionInfo& option, const OptionValue& value) {
  if constexpr (is_optional<Field>) {
    return value.index() == 0 ? Field{} : Field{to_field<typename Field::value_type>(option, value)};
  } else if constexpr (std::is_enum_v<Field>) {
    return static_cast<Field>(choice_index(option, value));
  } else if constexpr (kind_of<Field>() == OptionKind::integer) {
    return static_cast<Field>(integer_within(option, value, std::numeric_limits<Field>::max()));
  } else if constexpr (kind_of<Field>() == OptionKind::mixed) {
    return value;
  } else {
    return std::get<Field>(value);
  }
}

void refuse_unknown(const Settings& settings, const std::vector<OptionInfo>& known);
void check_each(const std::vector<OptionInfo>& options);

}  // namespace detail

template <class Options>
std::vector<OptionInfo> describe_options(const Options& options = {}) {
  std::vector<OptionInfo> described;
  auto collect = [&]<class Field, class Owner>(const char* name, Field Owner::*member, const Allowed& allowed,
                                               const char* help) {
    described.push_back({name, detail::kind_of<Field>(), detail::is_optional<Field>,
                         detail::to_value(options.*member, allowed), allowed, help});
  };
  Options::describe(collect);
  return described;
}

// `options` with the settings applied. An unknown name is an error.
template <class Options>
Options make_options(const Settings& settings, Options options = {}) {
  const std::vector<OptionInfo> known = describe_options(options);
  detail::refuse_unknown(settings, known);
  auto option = known.begin();
  auto assign = [&]<class Field, class Owner>(const char* name, Field Owner::*member, const Allowed&, const char*) {
    if (const auto given = settings.find(name); given != settings.end()) {
      options.*member = detail::to_field<Field>(*option, checked(*option, given->second));
    }
    ++option;
  };
  Options::describe(assign);
  return options;
}

// Every public function that takes options calls this first.
template <class Options>
void validate(const Options& options) {
  detail::check_each(describe_options(options));
}

// The base of options that draw random numbers. The command line spells it --seed.
struct Seeded {
  std::uint64_t seed = 0;

  static void describe(auto& option) {
    option("random_state", &Seeded::seed, at_least(0), "Seed of every random choice.");
  }
};

}  // namespace winze
