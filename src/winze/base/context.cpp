#include "winze/base/context.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "winze/base/limits.h"
#include "winze/base/muted_progress.h"

namespace winze {
namespace {

using namespace std::chrono_literals;

// oneTBB's workers do not survive fork(), and may hold a lock when it happens. So they are joined first, and both
// processes start new ones. Where they are busy and cannot be joined, the child runs its loops on one thread.
std::atomic<bool> workers_joined = true;
std::atomic<bool> workers_lost = false;

thread_local int mutings = 0;

void join_workers_before_fork() {
  if (workers_lost || workers_joined) return;
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  workers_joined = tbb::finalize(scheduler, std::nothrow);
}

void note_workers_started() {
  static std::once_flag registered;
  std::call_once(registered,
                 [] { pthread_atfork(join_workers_before_fork, nullptr, [] { workers_lost = !workers_joined; }); });
  workers_joined = false;
}

}  // namespace

struct Context::Pool {
  explicit Pool(int threads) : arena(threads) {
    note_workers_started();
    if (threads > tbb::info::default_concurrency()) {
      more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  std::optional<tbb::global_control> more_than_cores;
  tbb::task_arena arena;
};

Context::Context(int threads, ProgressListener listener)
    : threads_(threads == 0 ? tbb::info::default_concurrency() : threads),
      listener_(std::move(listener)),
      next_report_(std::chrono::steady_clock::now() + 300ms) {
  require(threads >= 0 && threads <= limits::threads, "the number of threads must be from 1 to {}; got {}",
          limits::threads, threads);
  if (workers_lost) threads_ = 1;
}

Context::~Context() = default;

void Context::for_each(std::size_t count, FunctionRef<void(std::size_t)> body) {
  if (threads_ == 1 || count <= 1) {
    for (std::size_t item = 0; item < count; ++item) {
      check();
      body(item);
    }
    return;
  }
  if (!pool_) pool_ = std::make_unique<Pool>(threads_);

  // Exceptions stay out of oneTBB: its own cancellation would let an inner loop return with its work half done.
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;
  const auto take_items = [&](std::size_t /*worker*/) {
    try {
      for (std::size_t item = next++; item < count; item = next++) {
        check();
        body(item);
      }
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  const std::size_t workers = std::min<std::size_t>(count, threads_);
  pool_->arena.execute([&] { tbb::parallel_for(std::size_t{0}, workers, take_items, tbb::simple_partitioner{}); });
  if (failure) std::rethrow_exception(failure);
}

void Context::for_blocks(std::size_t count, std::size_t block, FunctionRef<void(std::size_t, std::size_t)> body) {
  for_each((count + block - 1) / block, [&](std::size_t i) { body(i * block, std::min(count, (i + 1) * block)); });
}

void Context::progress(std::string_view stage, double share_done) {
  check();
  if (!listener_ || mutings > 0 || std::this_thread::get_id() != owner_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_report_) return;
  next_report_ = now + 100ms;
  listener_(stage, std::clamp(share_done, 0.0, 1.0));
}

MutedProgress::MutedProgress() { ++mutings; }

MutedProgress::~MutedProgress() { --mutings; }

void MutedProgress::report(Context& context, std::string_view stage, double share_done) {
  struct Lifted {
    Lifted() { --mutings; }
    ~Lifted() { ++mutings; }
  } const lifted;
  context.progress(stage, share_done);
}

}  // namespace winze
