#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "command_line.h"
#include "terminal.h"

namespace {

constexpr int status_fault = 1;
constexpr int status_refused = 2;
constexpr int status_interrupted = 130;

int report(const char* message, int status) {
  winze::cli::print_line(std::string("winze: ") + message);
  return status;
}

// Each block of a table needs as much memory as the one before, and pages given back to the system are slow to get
// again.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

}  // namespace

int main(int count, char** words) {
  using namespace winze;
  keep_freed_memory();
  cli::exit_on_signals();
  try {
    if (auto request = cli::parse_command_line({words + 1, words + count})) {
      cli::Call call(std::move(request->command), std::move(request->typed));
      call.command().run(call);
      call.commit_drafts();
    }
    return 0;
  } catch (const InputError& error) {
    return report(error.what(), status_refused);
  } catch (const FileError& error) {
    return report(error.what(), status_refused);
  } catch (const Interrupted& error) {
    return report(error.what(), status_interrupted);
  } catch (const std::bad_alloc&) {
    return report("out of memory; use fewer rows or columns", status_refused);
  } catch (const std::exception& error) {
    return report((std::string("internal error: ") + error.what()).c_str(), status_fault);
  }
}
