#include "winze/format/json_writer.h"

#include <fmt/compile.h>

#include <array>
#include <cmath>

namespace winze {
namespace {

template <class Number>
void append_digits(std::string& text, Number number) {
  std::array<char, 32> digits;
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
}

void append(std::string& text, std::integral auto integer) { append_digits(text, integer); }

void append(std::string& text, double number) {
  if (std::isnan(number)) {
    text += "null";
  } else if (std::isinf(number)) {
    text += number > 0 ? R"("inf")" : R"("-inf")";
  } else if (number == 0) {
    text += std::signbit(number) ? "-0.0" : "0";  // "-0" would be read as the integer 0
  } else {
    append_digits(text, number);
  }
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
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i > 0) text_ += ',';
    append(text_, values[i]);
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
  append(text_, number);
}

void JsonWriter::value(std::string_view text) {
  start_value();
  append(text_, text);
}

void JsonWriter::write_integer(std::int64_t integer) {
  start_value();
  append(text_, integer);
}

void JsonWriter::value(std::span<const double> numbers) { list(numbers); }
void JsonWriter::value(std::span<const std::int32_t> integers) { list(integers); }
void JsonWriter::value(std::span<const std::uint32_t> integers) { list(integers); }
void JsonWriter::value(std::span<const std::string> texts) { list(texts); }

}  // namespace winze
