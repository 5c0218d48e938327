#pragma once

#include <string>
#include <string_view>

// Every failure here is a FileError that names the path and the cause.
namespace winze {

// A file that appears whole or not at all: until `commit`, whatever is at the path stays as it was.
// "-" is standard output; it, devices and pipes are written directly. A symbolic link is followed.
class SafeFile {
 public:
  explicit SafeFile(std::string path);
  ~SafeFile();
  SafeFile(const SafeFile&) = delete;
  SafeFile& operator=(const SafeFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void open_draft();
  void discard() noexcept;
  [[noreturn]] void refuse();

  std::string path_;
  std::string destination_;  // empty when written directly
  std::string draft_;        // where the bytes wait
  bool draft_has_name_ = false;
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view bytes);

std::string read_file(const std::string& path);

// Fails now if writing `path` would, and changes nothing. For use before long work.
void require_writable(const std::string& path);

// Refuses an output that is the input under any name, or lies in the input folder.
void require_distinct(const std::string& output, const std::string& input);

// Removes what unfinished SafeFiles have written. Safe in a signal handler that then ends the process.
void remove_drafts() noexcept;

}  // namespace winze
