#pragma once

#include "winze/discover/options.h"
#include "winze/formula/formula.h"

namespace winze {

// A formula over the variables a, b, c and d, which are its columns 0 to 3.
struct Template {
  explicit Template(const std::string& text);

  Formula pattern;
  std::size_t arity;
  // The ways to give it columns, less those that only negate or invert another.
  std::vector<std::array<std::size_t, 4>> orders;

  // Every such way to apply it to `arity` operands.
  std::vector<Formula> applied_to(std::span<const Formula> operands) const;
};

// The templates of `arity` variables among the user's operators or, without any, those that a person would try.
// The named forms of a pair are not templates.
std::vector<Template> templates_for(const DiscoveryOptions& options, std::size_t arity);

// Whether the options allow this named form of a pair, such as "ratio".
bool allows_operator(const DiscoveryOptions& options, std::string_view name);

}  // namespace winze
