#include "winze/format/json_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace winze {
namespace {

constexpr std::size_t longest_number = 32;

// These write at `out`, and return where they ended.
char* spell(char* out, std::integral auto integer) { return std::to_chars(out, out + longest_number, integer).ptr; }

char* spell(char* out, double number) {
  const auto put = [&](std::string_view word) { return std::copy(word.begin(), word.end(), out); };
  if (std::isnan(number)) return put("null");
  if (std::isinf(number)) return put(number > 0 ? R"("inf")" : R"("-inf")");
  if (number == 0 && std::signbit(number)) return put("-0.0");  // "-0" would be read as the integer 0
  if (std::abs(number) < 1e9 && number == static_cast<int>(number)) return spell(out, static_cast<int>(number));
  return fmt::format_to(out, FMT_COMPILE("{}"), number);
}

template <class Number>
void append_numbers(std::string& text, std::span<const Number> numbers) {
  std::array<char, 4096> buffer;
  char* end = buffer.data();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (end + longest_number >= buffer.data() + buffer.size())
      text.append(buffer.data(), std::exchange(end, buffer.data()));
    if (i > 0) *end++ = ',';
    end = spell(end, numbers[i]);
  }
  text.append(buffer.data(), end);
}

void append(std::string& text, std::string_view content) {
  text += '"';
  for (const char letter : content) {
    if (static_cast<unsigned char>(letter) < ' ') {
      text += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
  }
  text += '"';
}

}  // namespace

void JsonWriter::start_value() {
  if (std::exchange(after_key_, false) || depth_ == 0) return;
  text_ += std::exchange(empty_, false) ? "\n" : ",\n";
  text_.append(2 * depth_, ' ');
}

void JsonWriter::nest(char open, char close, FunctionRef<void()> write_contents) {
  start_value();
  text_ += open;
  ++depth_;
  empty_ = true;
  write_contents();
  --depth_;
  if (!std::exchange(empty_, false)) text_.append("\n").append(2 * depth_, ' ');
  text_ += close;
}

template <class Value>
void JsonWriter::list(std::span<const Value> values) {
  start_value();
  text_ += '[';
  if constexpr (std::is_arithmetic_v<Value>) {
    append_numbers(text_, values);
  } else {
    for (std::size_t i = 0; i < values.size(); ++i) append(i > 0 ? text_ += ',' : text_, values[i]);
  }
  text_ += ']';
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ": ";
  after_key_ = true;
  return *this;
}

void JsonWriter::object(FunctionRef<void()> write_fields) { nest('{', '}', write_fields); }
void JsonWriter::array(FunctionRef<void()> write_items) { nest('[', ']', write_items); }

void JsonWriter::null() { value(std::nan("")); }

void JsonWriter::value(bool flag) {
  start_value();
  text_ += flag ? "true" : "false";
}

void JsonWriter::value(double number) {
  start_value();
  append_numbers<double>(text_, {&number, 1});
}

void JsonWriter::value(std::string_view text) {
  start_value();
  append(text_, text);
}

void JsonWriter::write_integer(std::int64_t integer) {
  start_value();
  append_numbers<std::int64_t>(text_, {&integer, 1});
}

void JsonWriter::value(std::span<const double> numbers) { list(numbers); }
void JsonWriter::value(std::span<const std::int32_t> integers) { list(integers); }
void JsonWriter::value(std::span<const std::uint32_t> integers) { list(integers); }
void JsonWriter::value(std::span<const std::string> texts) { list(texts); }

}  // namespace winze
