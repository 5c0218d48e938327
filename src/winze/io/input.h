#pragma once

#include <cstdint>
#include <string>

namespace winze::io {

// A file, a folder, a pipe, or "-" for standard input. Failures are FileErrors.
class Input {
 public:
  explicit Input(const std::string& path);
  ~Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  const std::string& name() const { return name_; }
  bool is_folder() const { return is_folder_; }
  // The first few bytes, which tell the format.
  const std::string& signature() const { return signature_; }
  // 0 for a pipe.
  std::uint64_t size() const { return size_; }
  int descriptor() const { return descriptor_; }

  // Fills `out` unless the end comes first. A pipe can be read only once, in order.
  std::size_t read(std::uint64_t offset, char* out, std::size_t count);

  // Copies an unread pipe to a temporary file, which can be read any number of times.
  void make_rereadable();

 private:
  [[noreturn]] void refuse() const;

  std::string name_;
  int descriptor_ = -1;
  bool is_folder_ = false;
  bool is_pipe_ = false;
  std::uint64_t size_ = 0;
  std::string signature_;
};

}  // namespace winze::io
