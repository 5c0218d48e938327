#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace winze {

// Markup as the programmer typed it. It can only be made while compiling, so no user's text can become one.
struct Markup {
  consteval Markup(const char* literal) : text(literal) {}
  std::string_view text;
};

// A piece of a page. Any string that becomes Html is escaped, for content and for quoted attributes alike; tags come
// from `markup` alone.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  Html(double coordinate);

  // `pattern` with each {} replaced by the next of `parts`.
  Html(Markup pattern, std::span<const Html> parts);

  Html& operator+=(const Html& more) {
    source_ += more.source_;
    return *this;
  }
  bool empty() const { return source_.empty(); }
  const std::string& source() const { return source_; }

 private:
  std::string source_;
};

inline Html operator+(Html first, const Html& second) { return first += second; }

template <class... Parts>
Html markup(Markup pattern, const Parts&... parts) {
  const Html converted[] = {Html(parts)..., Html()};
  return {pattern, std::span(converted, sizeof...(parts))};
}

}  // namespace winze
