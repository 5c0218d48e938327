#include "winze/format/json_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "winze/base/context.h"
#include "winze/base/spell.h"
#include "winze/format/packed_list.h"

namespace winze {
namespace {

// These write at `out`, and return where they ended.
char* spell_json(char* out, std::integral auto integer) { return std::to_chars(out, out + spelling_room, integer).ptr; }

char* spell_json(char* out, double number) {
  const auto put = [&](std::string_view word) { return std::copy(word.begin(), word.end(), out); };
  if (std::isnan(number)) return put("null");
  if (std::isinf(number)) return put(number > 0 ? R"("inf")" : R"("-inf")");
  if (number == 0 && std::signbit(number)) return put("-0.0");  // "-0" would be read as the integer 0
  if (std::abs(number) < 1e9 && number == static_cast<int>(number)) return spell_json(out, static_cast<int>(number));
  return spell(out, number);
}

template <class Number>
void append_numbers(std::string& text, std::span<const Number> numbers) {
  std::array<char, 4096> buffer;
  char* end = buffer.data();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (end + spelling_room >= buffer.data() + buffer.size())
      text.append(buffer.data(), std::exchange(end, buffer.data()));
    if (i > 0) *end++ = ',';
    end = spell_json(end, numbers[i]);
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

template <class Stored, class Value>
bool holds_exactly(Value value) {
  if constexpr (std::is_same_v<Stored, Value>) {
    return true;
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<Stored>(value) == value;
  } else {
    return std::abs(value) <= std::numeric_limits<Stored>::max() &&
           std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<Stored>(value))) ==
               std::bit_cast<std::uint64_t>(value);
  }
}

}  // namespace

JsonWriter JsonWriter::packing() {
  JsonWriter writer;
  writer.tail_.emplace_back(1, '\0');
  return writer;
}

Pieces JsonWriter::pieces() && {
  earlier_text_.push_back(std::move(text_ += '\n'));
  std::move(tail_.begin(), tail_.end(), std::back_inserter(earlier_text_));
  return std::move(earlier_text_);
}

std::string JsonWriter::text() && {
  Pieces all = std::move(*this).pieces();
  all[0].reserve(total_size(all));
  for (std::size_t i = 1; i < all.size(); ++i) all[0] += all[i];
  return std::move(all[0]);
}

std::size_t total_size(const Pieces& pieces) {
  std::size_t size = 0;
  for (const std::string& piece : pieces) size += piece.size();
  return size;
}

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

template <class Stored, class Value>
bool JsonWriter::pack_as(std::span<const Value> values, std::string_view type) {
  constexpr std::size_t piece_bytes = 1 << 16;
  if (!std::all_of(values.begin(), values.end(), [](Value value) { return holds_exactly<Stored>(value); }))
    return false;
  start_value();
  text_.append(R"({"packed": [")").append(type).append("\",");
  append_numbers<std::size_t>(text_, std::array{tail_bytes_, values.size()});
  text_ += "]}";

  const std::size_t bytes = values.size() * sizeof(Stored);
  tail_bytes_ += bytes;
  if (tail_.back().size() + bytes > tail_.back().capacity()) tail_.emplace_back().reserve(std::max(bytes, piece_bytes));
  std::string& piece = tail_.back();
  if constexpr (std::is_same_v<Stored, Value>) {
    piece.append(reinterpret_cast<const char*>(values.data()), bytes);
  } else {
    piece.resize(piece.size() + bytes);
    char* out = piece.data() + piece.size() - bytes;
    for (const Value value : values) {
      const auto stored = static_cast<Stored>(value);
      std::memcpy(std::exchange(out, out + sizeof stored), &stored, sizeof stored);
    }
  }
  return true;
}

template <class Value>
void JsonWriter::pack(std::span<const Value> values) {
  constexpr std::size_t fewest_packed = 8;
  if (!can_pack || tail_.empty() || values.size() < fewest_packed) return list(values);
  const auto& [int8, int16, int32, float64] = packed_type_names;
  if (pack_as<std::int8_t>(values, int8) || pack_as<std::int16_t>(values, int16)) return;
  pack_as<Value>(values, std::is_integral_v<Value> ? int32 : float64);
}

void JsonWriter::long_list(std::span<const double> numbers) { pack(numbers); }
void JsonWriter::long_list(std::span<const std::int32_t> integers) { pack(integers); }

void JsonWriter::items(std::size_t count, FunctionRef<void(JsonWriter&, std::size_t)> write_item) {
  array([&] {
    if (context_ == nullptr || count < 2) {
      for (std::size_t item = 0; item < count; ++item) write_item(*this, item);
      return;
    }
    earlier_text_.push_back(std::exchange(text_, {}));
    const std::size_t first = earlier_text_.size();
    earlier_text_.resize(first + count);
    context_->for_each(count, [&](std::size_t item) {
      JsonWriter part;
      part.depth_ = depth_;
      part.empty_ = item == 0;
      write_item(part, item);
      earlier_text_[first + item] = std::move(part.text_);
    });
    empty_ = false;
  });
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
