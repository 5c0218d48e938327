#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace winze::io {

// Numbers the different texts that it is shown, from 0. They must outlive it.
class DistinctTexts {
 public:
  // A new text gets the number that `size()` had.
  std::size_t number_of(std::string_view text) {
    const Entry entry = entry_of(text);
    std::uint32_t& slot = slot_of(entry);
    if (slot != 0) return slot - 1;
    entries_.push_back(entry);
    slot = entries_.size();
    if (4 * entries_.size() > slots_.size()) {
      slots_.assign(4 * slots_.size(), 0);
      for (std::size_t i = 0; i < entries_.size(); ++i) slot_of(entries_[i]) = i + 1;
    }
    return entries_.size() - 1;
  }

  std::size_t size() const { return entries_.size(); }
  std::string_view operator[](std::size_t number) const { return entries_[number].text; }

 private:
  static constexpr std::size_t longest_short = 16;

  // With its size, the two words hold all of a short text. Of a longer one, they hold a hash.
  struct Entry {
    std::string_view text;
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
  };

  template <class Word>
  static Entry from_ends(std::string_view text) {
    Word head = 0;
    Word tail = 0;
    std::memcpy(&head, text.data(), sizeof head);
    std::memcpy(&tail, text.data() + text.size() - sizeof tail, sizeof tail);
    return {text, head, tail};
  }

  static Entry entry_of(std::string_view text) {
    if (text.size() > longest_short) return {text, std::hash<std::string_view>()(text)};
    if (text.size() >= 8) return from_ends<std::uint64_t>(text);
    if (text.size() >= 4) return from_ends<std::uint32_t>(text);
    if (text.size() >= 2) return from_ends<std::uint16_t>(text);
    return text.empty() ? Entry{} : from_ends<std::uint8_t>(text);
  }

  std::uint32_t& slot_of(const Entry& entry) {
    const auto mixed = [](std::uint64_t word) { return (word ^ word >> 32) * 0x9e37'79b9'7f4a'7c15; };
    for (std::size_t at = mixed(mixed(entry.head) + entry.tail + entry.text.size()) >> 32;; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0) return slot;
      const Entry& known = entries_[slot - 1];
      const bool looks_same =
          known.head == entry.head && known.tail == entry.tail && known.text.size() == entry.text.size();
      if (looks_same && (entry.text.size() <= longest_short || known.text == entry.text)) return slot;
    }
  }

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64);  // a text's number plus 1, or 0
};

}  // namespace winze::io
