#include "column_room.h"

#include <sys/mman.h>

#include <cstdlib>
#include <mutex>
#include <new>
#include <vector>

// Getting fresh pages takes longer than computing a feature into them. So a long column asks for huge pages, as in
// NumPy, and leaves them for the next batch; meanwhile the system may take them back.
namespace winze::python {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t most_spare_bytes = std::size_t{256} << 20;

// Nobody waits for the lock, which a fork may have left taken.
struct Spares {
  std::mutex lock;
  std::size_t bytes = 0;  // of each
  std::vector<void*> blocks;
};

Spares& spares() {
  static auto* const all = new Spares;  // a column may outlive every static
  return *all;
}

void* take_spare(std::size_t bytes) {
  Spares& all = spares();
  const std::unique_lock held(all.lock, std::try_to_lock);
  if (!held) return nullptr;
  if (all.bytes != bytes) {
    for (void* block : all.blocks) std::free(block);
    all.blocks.clear();
    all.blocks.reserve(most_spare_bytes / huge_page);
    all.bytes = bytes;
  }
  if (all.blocks.empty()) return nullptr;
  void* block = all.blocks.back();
  all.blocks.pop_back();
  return block;
}

bool keep_spare(void* block, std::size_t bytes) {
  Spares& all = spares();
  const std::unique_lock held(all.lock, std::try_to_lock);
  if (!held || all.bytes != bytes || (all.blocks.size() + 1) * bytes > most_spare_bytes) return false;
  if (madvise(block, bytes, MADV_FREE) != 0) return false;
  all.blocks.push_back(block);
  return true;
}

}  // namespace

void ReturnRoom::operator()(double* values) const {
  if (bytes <= huge_page || !keep_spare(values, bytes)) std::free(values);
}

ColumnRoom room_for(std::size_t rows) {
  const bool is_long = rows * sizeof(double) >= huge_page;
  const std::size_t alignment = is_long ? huge_page : 64;
  const std::size_t bytes = (rows * sizeof(double) / alignment + 1) * alignment;
  void* memory = is_long ? take_spare(bytes) : nullptr;
  if (memory == nullptr) memory = std::aligned_alloc(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (is_long) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return {static_cast<double*>(memory), {bytes}};
}

}  // namespace winze::python
