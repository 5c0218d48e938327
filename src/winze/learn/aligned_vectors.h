#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace winze {

// Vectors of one length, laid out for the kernels, with no initial values. `T` is float or double.
template <class T>
class AlignedVectors {
 public:
  AlignedVectors() = default;
  AlignedVectors(std::size_t count, std::size_t length);

  std::size_t size() const { return starts_.size(); }
  std::size_t stride() const { return stride_; }
  T* operator[](std::size_t i) { return memory_.get() + i * stride_; }
  const T* operator[](std::size_t i) const { return starts_[i]; }
  const std::vector<const T*>& starts() const { return starts_; }

 private:
  struct Free {
    void operator()(T* memory) const;
  };

  std::size_t stride_ = 0;
  std::unique_ptr<T, Free> memory_;
  std::vector<const T*> starts_;
};

}  // namespace winze
