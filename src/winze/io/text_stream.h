#pragma once

#include <memory>

#include "winze/io/input.h"

namespace winze::io {

// The bytes of a text file, unpacked, and converted to UTF-8 if an encoding is named.
class TextStream {
 public:
  TextStream(Input& input, const std::string& encoding);
  ~TextStream();

  // Appends about `count` more bytes of the file; false at its end.
  bool append_to(std::string& text, std::size_t count);
  double share_done() const;
  // Such as "gzip"; empty if not packed.
  const std::string& packing() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Refuses `text` unless it is UTF-8, with the line and the flag to use.
void require_utf8(std::string_view text, std::uint64_t first_line);

}  // namespace winze::io
