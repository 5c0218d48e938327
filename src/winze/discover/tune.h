#pragma once
#include <fmt/core.h>
#include <chrono>
#include <cstdlib>
#include <ctime>
namespace winze {
inline double tune(const char* name, double value) {
  const char* t = std::getenv(name);
  return t ? std::atof(t) : value;
}
inline void tick(const char* name) {
  static std::clock_t last = 0;
  if (std::getenv("TICK")) {
    auto now = std::clock();
    fmt::print(stderr, "{}={} ", name, (now - last) / 1000);
    last = now;
  }
}
}  // namespace winze
