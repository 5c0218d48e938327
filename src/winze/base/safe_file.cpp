#include "winze/base/safe_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "winze/base/error.h"

namespace winze {
namespace {

namespace fs = std::filesystem;

constexpr mode_t default_mode = 0666;

std::array<std::atomic<const char*>, 16> named_drafts;

void replace_named_draft(const char* before, const char* after) {
  for (auto& slot : named_drafts) {
    const char* expected = before;
    if (slot.compare_exchange_strong(expected, after)) return;
  }
}

[[noreturn]] void fail_to(std::string_view verb, const std::string& path, int error) {
  throw FileError(fmt::format("cannot {} \"{}\": {}", verb, path, std::generic_category().message(error)));
}

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

bool is_written_directly(const std::string& path) {
  std::error_code absent;
  return is_standard_output(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         fs::is_other(path, absent);
}

// Also follows a link whose target does not exist yet.
fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code absent;
  for (int links = 0; links < most_links && fs::is_symlink(path, absent); ++links) {
    path = path.parent_path() / fs::read_symlink(path, absent);
  }
  return fs::absolute(path, absent);
}

}  // namespace

SafeFile::SafeFile(std::string path) : path_(std::move(path)) {
  if (is_written_directly(path_)) {
    descriptor_ = is_standard_output(path_) ? dup(STDOUT_FILENO) : open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) refuse();
    return;
  }
  if (path_.empty()) fail_to("write", path_, ENOENT);
  destination_ = behind_links(path_);
  struct stat existing {};
  const bool exists = stat(destination_.c_str(), &existing) == 0;
  if (exists && S_ISDIR(existing.st_mode)) fail_to("write", path_, EISDIR);
  if (exists ? access(destination_.c_str(), W_OK) != 0 : errno != ENOENT) refuse();
  open_draft();
  // Some file systems have no permissions to keep.
  if (exists) fchmod(descriptor_, existing.st_mode & 0777);
}

SafeFile::~SafeFile() { discard(); }

void SafeFile::open_draft() {
  static std::atomic<unsigned> drafts_made = 0;
  const fs::path folder = fs::path(destination_).parent_path();
  draft_ = folder / fmt::format(".winze-{}-{}-{:x}.tmp", getpid(), drafts_made++,
                                std::chrono::system_clock::now().time_since_epoch().count());
#ifdef O_TMPFILE
  // A draft with no name leaves nothing behind even when the process is killed.
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, default_mode);
    if (descriptor_ >= 0) return;
  }
#endif
  descriptor_ = open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, default_mode);
  if (descriptor_ < 0) refuse();
  draft_has_name_ = true;
  replace_named_draft(nullptr, draft_.c_str());
}

void SafeFile::discard() noexcept {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (std::exchange(draft_has_name_, false)) {
    unlink(draft_.c_str());
    replace_named_draft(draft_.c_str(), nullptr);
  }
}

void SafeFile::refuse() {
  const int error = errno;
  discard();
  fail_to("write", path_ == "-" ? "standard output" : path_, error);
}

void SafeFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) refuse();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void SafeFile::commit() {
  if (!destination_.empty()) {
    if (fsync(descriptor_) != 0 && errno != EINVAL) refuse();
    if (!draft_has_name_) {
      const std::string open_file = fmt::format("/proc/self/fd/{}", descriptor_);
      draft_has_name_ = true;
      replace_named_draft(nullptr, draft_.c_str());
      if (linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) refuse();
    }
    if (std::rename(draft_.c_str(), destination_.c_str()) != 0) refuse();
  }
  discard();
}

void write_file(const std::string& path, std::string_view bytes) {
  SafeFile file(path);
  file.write(bytes);
  file.commit();
}

std::string read_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) fail_to("read", path, errno);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail_to("read", path, errno);
  return bytes;
}

void require_writable(const std::string& path) {
  // Opening a pipe only to close it would end its reader's input.
  if (!is_written_directly(path)) const SafeFile trial(path);
}

void require_distinct(const std::string& output, const std::string& input) {
  std::error_code absent;
  const fs::path source = input == "-" ? "/dev/stdin" : input;
  if (fs::is_regular_file(source, absent) && fs::equivalent(output == "-" ? "/dev/stdout" : output, source, absent)) {
    throw FileError(
        fmt::format("the output \"{}\" is also an input; choose another name", output == "-" ? input : output));
  }
  if (!fs::is_directory(source, absent) || fs::path(output).extension() != ".parquet") return;
  for (fs::path folder = fs::weakly_canonical(behind_links(output), absent); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (fs::equivalent(folder, source, absent)) {
      throw FileError(fmt::format(R"(the output "{}" would become part of the input folder "{}")", output, input));
    }
  }
}

void remove_drafts() noexcept {
  for (const auto& slot : named_drafts) {
    if (const char* draft = slot.load()) unlink(draft);
  }
}

}  // namespace winze
