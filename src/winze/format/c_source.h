#pragma once

#include <span>
#include <string>
#include <vector>

namespace winze::c {

// NaN is NAN.
std::string number_literal(double value);

// Plain ASCII, in which nothing can end the string, or be read as a trigraph or a comment.
std::string text_literal(std::string_view text);

// The definitions of a C file. Compilers warn of what is unused, so a helper is included only if some code calls it.
class Source {
 public:
  // Defines a constant array, and gives its name. C has no empty array, so there is always an item: `filler`.
  std::string array(std::string_view type, std::span<const std::string> items, std::string_view filler = "0");
  std::string numbers(std::span<const double> values);
  std::string texts(std::span<const std::string> values);

  // `code` is a whole definition.
  void define(const std::string& code);

  // A name that no other definition has.
  std::string new_name(std::string_view stem);

  // The includes, the helpers and the definitions.
  std::string text() const;

 private:
  std::string arrays_;
  std::string code_;
  std::size_t names_ = 0;
};

}  // namespace winze::c
