#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "winze/base/function_ref.h"

namespace winze {

// Writes indented JSON as it goes, with each list of plain values on one line:
//
//   out.object([&] {
//     out.field("name", name);
//     out.key("parts").array([&] { for (const Part& part : parts) write_part(out, part); });
//   });
//
// A double reads back exactly. NaN is null, and the infinities are the strings "inf" and "-inf".
class JsonWriter {
 public:
  JsonWriter& key(std::string_view name);
  void object(FunctionRef<void()> write_fields);
  void array(FunctionRef<void()> write_items);

  void null();
  void value(bool flag);
  void value(double number);
  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  void value(std::integral auto integer) { write_integer(static_cast<std::int64_t>(integer)); }
  void value(std::span<const double> numbers);
  void value(std::span<const std::int32_t> integers);
  void value(std::span<const std::uint32_t> integers);
  void value(std::span<const std::string> texts);

  void field(std::string_view name, const auto& content) { key(name).value(content); }

  // Ends in a line break.
  std::string text() && { return std::move(text_ += '\n'); }

 private:
  void write_integer(std::int64_t integer);
  void start_value();
  void nest(char open, char close, FunctionRef<void()> write_contents);
  template <class Value>
  void list(std::span<const Value> values);

  std::string text_;
  std::size_t depth_ = 0;
  bool empty_ = true;  // whether the innermost object or array is
  bool after_key_ = false;
};

}  // namespace winze
