#include "winze/io/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "winze/base/error.h"

namespace winze::io {

Input::Input(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) refuse();
  is_folder_ = S_ISDIR(status.st_mode);
  if (is_folder_) return;
  // Standard input may be a file of which the caller has already read the top.
  is_pipe_ = !S_ISREG(status.st_mode) || lseek(descriptor_, 0, SEEK_CUR) != 0;
  size_ = is_pipe_ ? 0 : status.st_size;
  std::string first(8, '\0');
  first.resize(read(0, first.data(), first.size()));
  signature_ = first;
}

Input::~Input() { close(descriptor_); }

void Input::refuse() const {
  throw FileError(fmt::format("cannot read \"{}\": {}", name_, std::generic_category().message(errno)));
}

std::size_t Input::read(std::uint64_t offset, char* out, std::size_t count) {
  std::size_t filled = offset < signature_.size() ? signature_.copy(out, count, offset) : 0;
  while (filled < count) {
    const ssize_t more = is_pipe_
                             ? ::read(descriptor_, out + filled, count - filled)
                             : pread(descriptor_, out + filled, count - filled, static_cast<off_t>(offset + filled));
    if (more == 0) break;
    if (more < 0 && errno != EINTR) refuse();
    if (more > 0) filled += more;
  }
  return filled;
}

void Input::make_rereadable() {
  if (!is_pipe_) return;
  std::error_code no_folder;
  std::string path = std::filesystem::temp_directory_path(no_folder) / "winze-XXXXXX";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(fdopen(mkstemp(path.data()), "w+b"), std::fclose);
  const auto require_kept = [&](bool kept) {
    if (kept) return;
    throw FileError(fmt::format("cannot keep a temporary copy of {}: {}; TMPDIR sets the folder for it", name_,
                                std::generic_category().message(errno)));
  };
  require_kept(copy && unlink(path.c_str()) == 0);
  std::string block(1 << 20, '\0');
  while (const std::size_t count = read(size_, block.data(), block.size())) {
    require_kept(std::fwrite(block.data(), 1, count, copy.get()) == count);
    size_ += count;
  }
  require_kept(std::fflush(copy.get()) == 0 && dup2(fileno(copy.get()), descriptor_) >= 0);
  is_pipe_ = false;
}

}  // namespace winze::io
