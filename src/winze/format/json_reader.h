#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace winze {

// A place in a JsonDocument, which must outlive it. Reading it as what it is not throws an InputError that names its
// key.
class JsonValue {
 public:
  JsonValue operator[](std::string_view key) const;
  // Nothing if the key is absent or null.
  std::optional<JsonValue> find(std::string_view key) const;
  std::vector<JsonValue> items() const;
  std::vector<std::pair<std::string, JsonValue>> fields() const;

  bool flag() const;
  double number() const;  // as JsonWriter writes it: null is NaN
  double finite() const;
  std::int64_t integer(std::int64_t low, std::int64_t high) const;
  std::size_t count() const;                  // an integer of at least 0; never allocate by it
  std::size_t index(std::size_t size) const;  // an integer below `size`
  std::string text() const;

  // The enumerator whose name this is; `names` are in the enum's order.
  template <class Enum>
  Enum choice(std::span<const std::string_view> names) const {
    return static_cast<Enum>(position_in(names));
  }

  // These four also read a list that lies in the tail of a packed document.
  std::vector<double> numbers() const;
  std::vector<double> finite_numbers() const;
  std::vector<std::int32_t> integers() const;
  std::vector<std::uint32_t> indices() const;

  std::vector<std::string> texts() const;

 private:
  friend class JsonDocument;
  struct Access;

  JsonValue() = default;
  std::size_t position_in(std::span<const std::string_view> names) const;

  std::array<std::uint64_t, 2> element_ = {};  // the parser's handle, opaque so that its header stays out of this one
  std::string_view key_;
  std::string_view tail_;  // of a packed document
};

class JsonDocument {
 public:
  // Text that is not JSON, or nests deeper than limits::json_depth, is an InputError.
  // A `tail` (see packed_list.h) must outlive the document.
  explicit JsonDocument(std::string_view text, std::string_view tail = {});

  JsonValue root() const { return root_; }

 private:
  std::shared_ptr<const void> parsed_;
  JsonValue root_;
};

}  // namespace winze
