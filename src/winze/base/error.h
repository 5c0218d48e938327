#pragma once

#include <fmt/core.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace winze {

// The user's data or options are wrong. Exit status 2; ValueError in Python.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A file cannot be read or written. Exit status 2; OSError in Python.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The work was cancelled. Exit status 130; KeyboardInterrupt in Python.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) [[unlikely]] {
    fail(message, std::forward<Args>(args)...);
  }
}

// `; did you mean "x"?` for the closest of `known`, or nothing when none is close.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

}  // namespace winze
