#include "terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string>

#include "winze/base/safe_file.h"
#include "winze/report/plain_text.h"

namespace winze::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
std::atomic<bool> bar_is_drawn = false;

// There is nowhere left to report a failure of standard error.
void put(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

// Ending here, and not by unwinding, is prompt even inside a library call or a read that waits for input.
void end_process(int signal) {
  remove_drafts();
  erase_progress();
  if (signal == SIGINT) put("winze: interrupted\n");
  _exit(128 + signal);
}

}  // namespace

bool has_terminal() { return isatty(STDERR_FILENO) != 0; }

void draw_progress(std::string_view stage, double share_done) {
  constexpr std::size_t width = 24;
  const auto filled = static_cast<std::size_t>(share_done * width);
  bar_is_drawn = true;
  put(fmt::format("{}[{:<{}}] {:3.0f}% {:.45}", erase_line, std::string(filled, '#'), width, 100 * share_done, stage));
}

void erase_progress() {
  if (bar_is_drawn.exchange(false)) put(erase_line);
}

void print_line(std::string_view text) {
  std::string lines;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lines += printable(text.substr(start, end - start)) + '\n';
  }
  erase_progress();
  put(lines);
}

void exit_on_signals() {
  std::signal(SIGINT, end_process);
  for (const int signal : {SIGTERM, SIGHUP, SIGPIPE}) {
    if (std::signal(signal, end_process) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
  std::signal(SIGXFSZ, SIG_IGN);  // the write then fails like any other
}

}  // namespace winze::cli
