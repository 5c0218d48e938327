#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <thread>

#include "winze/base/error.h"
#include "winze/base/function_ref.h"

namespace winze {

// The threads, progress and cancellation of one call. Cheap to make: threads join at the first parallel loop.
class Context {
 public:
  using ProgressListener = std::function<void(std::string_view stage, double share_done)>;

  // 0 threads means every core that the process may use.
  explicit Context(int threads = 0, ProgressListener listener = {});
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // For sizing work only: no result may depend on it.
  int threads() const { return threads_; }

  // Runs body(0) to body(count - 1) in any order, checking for cancellation before each; the first exception is
  // rethrown. Loops may nest, and a waiting thread takes other work: hold no lock or thread_local across one.
  void for_each(std::size_t count, FunctionRef<void(std::size_t)> body);

  // Runs body(begin, end) over consecutive blocks of `block` items.
  void for_blocks(std::size_t count, std::size_t block, FunctionRef<void(std::size_t, std::size_t)> body);

  // Safe in a signal handler and from any thread.
  void cancel() noexcept { cancelled_.store(true, std::memory_order_relaxed); }

  // Long serial loops call this several times a second.
  void check() const {
    if (cancelled_.load(std::memory_order_relaxed)) throw Interrupted();
  }

  // Callable from any thread. The listener hears it on the thread that made the context, at most ten times a second,
  // and not at all in a call that ends quickly.
  void progress(std::string_view stage, double share_done);
  void progress(std::string_view stage, std::size_t done, std::size_t total) {
    progress(stage, static_cast<double>(done) / static_cast<double>(total));
  }

 private:
  struct Pool;

  int threads_;
  ProgressListener listener_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_report_;
  std::atomic<bool> cancelled_ = false;
  std::unique_ptr<Pool> pool_;
};

}  // namespace winze
