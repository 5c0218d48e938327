#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "winze/base/function_ref.h"

namespace winze {

class Context;

// A document's bytes, to be read end to end. They stay apart until their final place is known.
using Pieces = std::vector<std::string>;
std::size_t total_size(const Pieces& pieces);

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
  // With a context, `items` uses its threads.
  explicit JsonWriter(Context* context = nullptr) : context_(context) {}
  // Of a packed document; see packed_list.h.
  static JsonWriter packing();

  JsonWriter& key(std::string_view name);
  void object(FunctionRef<void()> write_fields);
  void array(FunctionRef<void()> write_items);
  // An array of large items, each written to the writer that comes with its number.
  void items(std::size_t count, FunctionRef<void(JsonWriter&, std::size_t)> write_item);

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

  // The same as `value`, but a packed document may hold the list in its tail.
  void long_list(std::span<const double> numbers);
  void long_list(std::span<const std::int32_t> integers);

  std::size_t text_size() const { return total_size(earlier_text_) + text_.size(); }
  // Both end the text in a line break.
  Pieces pieces() &&;
  std::string text() &&;

 private:
  void write_integer(std::int64_t integer);
  void start_value();
  void nest(char open, char close, FunctionRef<void()> write_contents);
  template <class Value>
  void list(std::span<const Value> values);

  template <class Value>
  void pack(std::span<const Value> values);
  template <class Stored, class Value>
  bool pack_as(std::span<const Value> values, std::string_view type);

  Context* context_;
  Pieces earlier_text_;
  std::string text_;
  Pieces tail_;  // empty unless packing
  std::size_t tail_bytes_ = 0;
  std::size_t depth_ = 0;
  bool empty_ = true;  // whether the innermost object or array is
  bool after_key_ = false;
};

}  // namespace winze
