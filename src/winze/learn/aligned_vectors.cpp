#include "winze/learn/aligned_vectors.h"

#include <sys/mman.h>

#include <cstdlib>

namespace winze {
namespace {

constexpr std::size_t cache_line = 64;

// Touching fresh memory costs more than most fits do, unless it comes in huge pages.
void* allocate(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  const std::size_t alignment = bytes >= huge_page ? huge_page : cache_line;
  bytes = (bytes / alignment + 1) * alignment;
  void* memory = std::aligned_alloc(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace

// An odd number of lines apart, the vectors fall on different sets of the cache.
template <class T>
AlignedVectors<T>::AlignedVectors(std::size_t count, std::size_t length)
    : stride_(((length * sizeof(T) + cache_line - 1) / cache_line | 1) * cache_line / sizeof(T)),
      memory_(static_cast<T*>(allocate(count * stride_ * sizeof(T)))),
      starts_(count) {
  for (std::size_t i = 0; i < count; ++i) starts_[i] = memory_.get() + i * stride_;
}

template <class T>
void AlignedVectors<T>::Free::operator()(T* memory) const {
  std::free(memory);
}

template class AlignedVectors<float>;
template class AlignedVectors<double>;

}  // namespace winze
