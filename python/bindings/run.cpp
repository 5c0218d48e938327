#include <algorithm>
#include <atomic>
#include <csignal>

#include "bindings.h"

namespace winze::python {
namespace {

unsigned long main_thread = 0;

// Python only notes a signal and acts on it later, between bytecodes. While the engine runs for the main thread, this
// handler goes first and cancels the call, and any call that a callback made inside it.
class CancelOnInterrupt {
 public:
  explicit CancelOnInterrupt(Context& context) : context_(context), outer_(innermost.exchange(this)) {
    if (outer_ != nullptr) return;
    sigaction(SIGINT, nullptr, &previous);
    installed_ = previous.sa_handler != SIG_IGN && previous.sa_handler != SIG_DFL;
    if (!installed_) return;
    struct sigaction ours = previous;
    ours.sa_sigaction = handle;
    ours.sa_flags |= SA_SIGINFO;
    sigaction(SIGINT, &ours, nullptr);
  }

  ~CancelOnInterrupt() {
    if (installed_) sigaction(SIGINT, &previous, nullptr);
    innermost = outer_;
    while (handlers_running > 0) std::this_thread::yield();
  }

  CancelOnInterrupt(const CancelOnInterrupt&) = delete;
  CancelOnInterrupt& operator=(const CancelOnInterrupt&) = delete;

 private:
  static void handle(int signal, siginfo_t* info, void* machine) {
    if ((previous.sa_flags & SA_SIGINFO) != 0) {
      previous.sa_sigaction(signal, info, machine);
    } else {
      previous.sa_handler(signal);
    }
    ++handlers_running;
    for (const CancelOnInterrupt* call = innermost; call != nullptr; call = call->outer_) call->context_.cancel();
    --handlers_running;
  }

  static inline std::atomic<CancelOnInterrupt*> innermost = nullptr;
  static inline std::atomic<int> handlers_running = 0;
  static inline struct sigaction previous = {};

  Context& context_;
  CancelOnInterrupt* outer_;
  bool installed_ = false;
};

// Made at the first report, which a quick call never sends. Destroy it with the GIL held.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  ~ProgressBar() {
    if (!bar_.is_valid()) return;
    const nb::object closed = nb::steal(PyObject_CallMethod(bar_.ptr(), "close", nullptr));
    if (!closed.is_valid()) PyErr_WriteUnraisable(bar_.ptr());
  }

  void update(std::string_view stage, double share_done) {
    const nb::gil_scoped_acquire gil;
    if (!bar_.is_valid()) bar_ = nb::module_::import_("winze._progress").attr("ProgressBar")();
    bar_.attr("update")(std::string(stage), share_done);
  }

 private:
  nb::object bar_;
};

int threads_for(Jobs n_jobs) {
  const int jobs = n_jobs.value_or(-1);
  require(jobs != 0, "n_jobs must be None, a number of threads, or -1 for every core; got 0");
  if (jobs == -1) return 0;
  return jobs > 0 ? jobs : std::max(1, Context().threads() + 1 + jobs);
}

void bind(nb::module_& /*module*/) {
  main_thread = nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
}

const Topic topic{bind};

}  // namespace

void run_released(Jobs n_jobs, FunctionRef<void(Context&)> work) {
  const bool on_main_thread = PyThread_get_thread_ident() == main_thread;
  ProgressBar bar;
  Context::ProgressListener listener;
  if (on_main_thread) listener = [&bar](std::string_view stage, double share_done) { bar.update(stage, share_done); };
  Context context(threads_for(n_jobs), std::move(listener));
  std::optional<CancelOnInterrupt> interrupt;
  if (on_main_thread) interrupt.emplace(context);
  // Python's own handler must run here: later, it would raise inside the progress bar's clean-up.
  const auto handle_signals = [] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  handle_signals();
  try {
    const nb::gil_scoped_release released;
    work(context);
  } catch (const Interrupted&) {
    handle_signals();
    throw;
  }
  handle_signals();
}

}  // namespace winze::python
