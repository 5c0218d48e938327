#include "winze/format/json_reader.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "winze/base/error.h"
#include "winze/base/limits.h"
#include "winze/format/packed_list.h"

namespace winze {

using Element = simdjson::dom::element;

struct JsonValue::Access {
  static Element element(const JsonValue& value) { return std::bit_cast<Element>(value.element_); }

  static JsonValue wrap(const JsonValue& parent, Element element, std::string_view key) {
    JsonValue value;
    value.element_ = std::bit_cast<decltype(value.element_)>(element);
    value.key_ = key;
    value.tail_ = parent.tail_;
    return value;
  }

  template <class Content>
  static Content as(const JsonValue& value, const char* expected) {
    Content content{};
    require(element(value).get(content) == simdjson::SUCCESS, "\"{}\" must be {}", value.key_, expected);
    return content;
  }

  template <class Read>
  static auto each(const JsonValue& value, const Read& read) {
    const auto array = as<simdjson::dom::array>(value, "a list");
    std::vector<decltype(read(value))> results;
    results.reserve(array.size());
    for (const Element item : array) results.push_back(read(wrap(value, item, value.key_)));
    return results;
  }

  template <class Stored, class Number>
  static std::vector<Number> unpack_as(const JsonValue& value, std::size_t first, std::size_t count) {
    const std::string_view tail = value.tail_;
    require(first <= tail.size() && count <= (tail.size() - first) / sizeof(Stored), "\"{}\" is cut short", value.key_);
    std::vector<Number> numbers(count);
    if constexpr (std::is_same_v<Stored, Number>) {
      tail.copy(reinterpret_cast<char*>(numbers.data()), count * sizeof(Stored), first);
    } else {
      const char* from = tail.data() + first;
      for (Number& number : numbers) {
        Stored stored = 0;
        std::memcpy(&stored, std::exchange(from, from + sizeof stored), sizeof stored);
        require(std::is_signed_v<Number> || stored >= 0, "\"{}\" cannot be negative", value.key_);
        number = static_cast<Number>(stored);  // NOLINT(bugprone-signed-char-misuse): it is a number
      }
    }
    return numbers;
  }

  template <class Number>
  static std::vector<Number> unpack(const JsonValue& value) {
    const std::vector<JsonValue> parts = value["packed"].items();
    require(can_pack && parts.size() == 3, "\"{}\" is packed in an unknown way", value.key_);
    const auto type = parts[0].choice<PackedType>(packed_type_names);
    const std::size_t first = parts[1].count();
    const std::size_t count = parts[2].count();
    if (type == PackedType::int8) return unpack_as<std::int8_t, Number>(value, first, count);
    if (type == PackedType::int16) return unpack_as<std::int16_t, Number>(value, first, count);
    if (type == PackedType::int32) return unpack_as<std::int32_t, Number>(value, first, count);
    if constexpr (std::is_same_v<Number, double>) return unpack_as<double, double>(value, first, count);
    fail("\"{}\" must be integers", value.key_);
  }

  // Like `each`, for long lists: `read` sees only the items that are not plainly of the type.
  template <class Number, class Parsed, class Read>
  static std::vector<Number> each_number(const JsonValue& value, const Read& read) {
    if (!value.tail_.empty() && element(value).is_object()) return unpack<Number>(value);
    const auto array = as<simdjson::dom::array>(value, "a list");
    std::vector<Number> numbers;
    numbers.reserve(array.size());
    for (const Element item : array) {
      Parsed parsed = 0;
      const bool plain = item.get(parsed) == simdjson::SUCCESS && static_cast<Number>(parsed) == parsed;
      numbers.push_back(plain ? static_cast<Number>(parsed) : static_cast<Number>(read(wrap(value, item, value.key_))));
    }
    return numbers;
  }

  template <class Integer>
  static std::vector<Integer> each_integer(const JsonValue& value) {
    using Range = std::numeric_limits<Integer>;
    return each_number<Integer, std::int64_t>(
        value, [](const JsonValue& item) { return item.integer(Range::min(), Range::max()); });
  }
};

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  for (const auto field : Access::as<simdjson::dom::object>(*this, "an object")) {
    if (field.key == key && !field.value.is_null()) return Access::wrap(*this, field.value, field.key);
  }
  return std::nullopt;
}

JsonValue JsonValue::operator[](std::string_view key) const {
  for (const auto field : Access::as<simdjson::dom::object>(*this, "an object")) {
    if (field.key == key) return Access::wrap(*this, field.value, field.key);
  }
  fail(R"("{}" has no "{}")", key_, key);
}

std::vector<JsonValue> JsonValue::items() const {
  return Access::each(*this, [](const JsonValue& item) { return item; });
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::fields() const {
  std::vector<std::pair<std::string, JsonValue>> fields;
  for (const auto field : Access::as<simdjson::dom::object>(*this, "an object")) {
    fields.emplace_back(field.key, Access::wrap(*this, field.value, field.key));
  }
  return fields;
}

bool JsonValue::flag() const { return Access::as<bool>(*this, "true or false"); }

double JsonValue::number() const {
  const Element element = Access::element(*this);
  if (element.is_null()) return std::numeric_limits<double>::quiet_NaN();
  if (std::string_view word; element.get(word) == simdjson::SUCCESS && (word == "inf" || word == "-inf")) {
    return std::numeric_limits<double>::infinity() * (word == "inf" ? 1 : -1);
  }
  return finite();
}

double JsonValue::finite() const { return Access::as<double>(*this, "a number"); }

std::int64_t JsonValue::integer(std::int64_t low, std::int64_t high) const {
  const auto value = Access::as<std::int64_t>(*this, "an integer");
  require(value >= low && value <= high, "\"{}\" must be from {} to {}; got {}", key_, low, high, value);
  return value;
}

std::size_t JsonValue::count() const { return integer(0, std::numeric_limits<std::int64_t>::max()); }

std::size_t JsonValue::index(std::size_t size) const { return integer(0, static_cast<std::int64_t>(size) - 1); }

std::string JsonValue::text() const { return std::string(Access::as<std::string_view>(*this, "text")); }

std::size_t JsonValue::position_in(std::span<const std::string_view> names) const {
  const auto word = Access::as<std::string_view>(*this, "text");
  const auto found = std::find(names.begin(), names.end(), word);
  require(found != names.end(), R"("{}" cannot be "{}")", key_, word);
  return found - names.begin();
}

std::vector<double> JsonValue::numbers() const {
  return Access::each_number<double, double>(*this, [](const JsonValue& item) { return item.number(); });
}

std::vector<double> JsonValue::finite_numbers() const {
  auto all = Access::each_number<double, double>(*this, [](const JsonValue& item) { return item.finite(); });
  require(std::all_of(all.begin(), all.end(), [](double number) { return std::isfinite(number); }),
          "\"{}\" must be a number", key_);
  return all;
}

std::vector<std::int32_t> JsonValue::integers() const { return Access::each_integer<std::int32_t>(*this); }

std::vector<std::uint32_t> JsonValue::indices() const { return Access::each_integer<std::uint32_t>(*this); }

std::vector<std::string> JsonValue::texts() const {
  return Access::each(*this, [](const JsonValue& item) { return item.text(); });
}

JsonDocument::JsonDocument(std::string_view text, std::string_view tail) {
  const auto document = std::make_shared<simdjson::dom::document>();
  simdjson::dom::parser parser;
  Element root;
  auto error = parser.allocate(text.size(), limits::json_depth);
  if (error == simdjson::SUCCESS) error = parser.parse_into_document(*document, text.data(), text.size()).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  require(error != simdjson::DEPTH_ERROR, "it nests deeper than {} levels, which is the limit", limits::json_depth);
  require(error != simdjson::CAPACITY, "it is larger than 4 GB, which is the limit");
  require(error == simdjson::SUCCESS, "it is not valid JSON ({})", simdjson::error_message(error));
  parsed_ = document;
  root_.tail_ = tail;
  root_ = JsonValue::Access::wrap(root_, root, "the file");
}

}  // namespace winze
